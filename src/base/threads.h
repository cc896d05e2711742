/* Running one function on several threads. */
#ifndef TENSQ_BASE_THREADS_H
#define TENSQ_BASE_THREADS_H

#include <pthread.h>

#include "base/arena.h"

enum { THREADS_MAX = 1024 };

/* Threads that wait between runs, so that a short run need not pay for starting them. They start
 * when first needed. Only one thread at a time may run on it. */
struct thread_pool;

/* The arena owns it. NULL with `err` set. */
struct thread_pool *thread_pool_create(struct arena *arena, struct error *err);

/* Calls `work(context, i)` for each i below `count`, which is at most THREADS_MAX, and waits for
 * all. The caller takes 0, and afterwards any that no thread has begun, so no call may wait for
 * another to begin. Signals from outside reach only the caller. */
void thread_pool_run(struct thread_pool *pool, int count, void (*work)(void *context, int index),
                     void *context);

/* The same on threads that end with the run. */
void threads_run(int count, void (*work)(void *context, int index), void *context);

/* As pthread_cond_wait, in a loop whose wait is usually short. `round` counts its calls from 0. The
 * first ones only yield, and return without a signal. */
void threads_await(pthread_cond_t *changed, pthread_mutex_t *lock, int round);

#endif
