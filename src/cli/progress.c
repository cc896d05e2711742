/* Drawing and erasing the progress line. */
#include "cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>

enum { TICKS_PER_SECOND = 5, NANOSECONDS = 1000000000 };

#define ERASE_REST "\033[K"

static void draw(struct progress *progress, long seconds)
{
    if (progress->stage == 0)
        fprintf(stderr, "\rtensq: reading, %ld s" ERASE_REST, seconds);
    else
        fprintf(stderr, "\rtensq: stage %d, %.0f%%, %ld s" ERASE_REST, progress->stage,
                100 * progress->fraction, seconds);
    progress->shown = true;
}

static void *tick(void *argument)
{
    struct progress *progress = argument;
    pthread_mutex_lock(&progress->lock);
    for (long ticks = 0; progress->running; ticks++) {
        if (ticks >= TICKS_PER_SECOND && !progress->paused)
            draw(progress, ticks / TICKS_PER_SECOND);
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += NANOSECONDS / TICKS_PER_SECOND;
        next.tv_sec += next.tv_nsec / NANOSECONDS;
        next.tv_nsec %= NANOSECONDS;
        pthread_cond_timedwait(&progress->stopping, &progress->lock, &next);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

void progress_start(struct progress *progress)
{
    *progress = (struct progress){
        .lock = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER, .running = true};
    /* Signals must wait while outputs take their names, so this thread may not take them. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (pthread_create(&progress->thread, NULL, tick, progress) != 0)
        progress->running = false;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void progress_pause(struct progress *progress)
{
    if (!progress->running)
        return;
    pthread_mutex_lock(&progress->lock);
    if (progress->shown)
        fputs("\r" ERASE_REST, stderr);
    progress->shown = false;
    progress->paused = true;
    pthread_mutex_unlock(&progress->lock);
}

void progress_resume(struct progress *progress, int stage)
{
    if (!progress->running)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->paused = false;
    progress->stage = stage;
    progress->fraction = 0;
    pthread_mutex_unlock(&progress->lock);
}

void progress_stop(struct progress *progress)
{
    if (!progress->running)
        return;
    progress_pause(progress);
    pthread_mutex_lock(&progress->lock);
    progress->running = false;
    pthread_cond_signal(&progress->stopping);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
}
