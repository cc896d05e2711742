/* The progress line on a terminal. It has a thread of its own, so that it also moves while text is
 * parsed or a pipe is awaited. */
#ifndef TENSQ_CLI_PROGRESS_H
#define TENSQ_CLI_PROGRESS_H

#include <pthread.h>
#include <stdbool.h>

/* Starts zeroed. Until it is started, the other calls do nothing. */
struct progress {
    _Atomic double fraction; /* of the stage that is done; any thread may set it */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopping;
    bool running, paused, shown;
    int stage; /* 0 while the inputs are read */
};

/* The line appears after a second. */
void progress_start(struct progress *progress);

/* Takes the line off the terminal, so that something else can be written. */
void progress_pause(struct progress *progress);

void progress_resume(struct progress *progress, int stage);

void progress_stop(struct progress *progress);

#endif
