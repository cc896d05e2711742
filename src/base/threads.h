/* Running one function on several threads. */
#ifndef TENSQ_BASE_THREADS_H
#define TENSQ_BASE_THREADS_H

enum { THREADS_MAX = 1024 };

/* Calls `work(context, i)` for each i below `count`, which is at most THREADS_MAX, and waits for
 * all. The caller takes 0. A call whose thread cannot be started is made by the caller afterwards,
 * so no call may wait for another to begin. Signals from outside reach only the caller. */
void threads_run(int count, void (*work)(void *context, int index), void *context);

#endif
