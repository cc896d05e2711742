/* Running one function on several threads, with POSIX threads. */
#include "base/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The default follows the stack rlimit, and would count 8 MiB a thread against `ulimit -v`. */
enum { STACK_SIZE = 1 << 20 };

struct thread_call {
    pthread_t thread;
    void (*work)(void *, int);
    void *context;
    int index;
    bool started;
};

static void *enter(void *argument)
{
    struct thread_call *call = argument;
    call->work(call->context, call->index);
    return NULL;
}

static void start(struct thread_call *calls, int count)
{
    sigset_t outside, before;
    sigemptyset(&outside);
    sigaddset(&outside, SIGINT);
    sigaddset(&outside, SIGTERM);
    sigaddset(&outside, SIGHUP);
    sigaddset(&outside, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &outside, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (int i = 1; i < count; i++)
        calls[i].started = pthread_create(&calls[i].thread, &attributes, enter, &calls[i]) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void threads_run(int count, void (*work)(void *context, int index), void *context)
{
    struct thread_call calls[THREADS_MAX];
    for (int i = 0; i < count; i++)
        calls[i] = (struct thread_call){.work = work, .context = context, .index = i};
    if (count > 1)
        start(calls, count);
    for (int i = 0; i < count; i++) {
        if (calls[i].started)
            pthread_join(calls[i].thread, NULL);
        else
            work(context, i);
    }
}
