/* The pool, on POSIX threads. */
#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

enum {
    /* The default follows the stack rlimit, and would count 8 MiB a thread against `ulimit -v`. */
    STACK_SIZE = 1 << 20,
    /* Waking a thread takes longer than many a run, so one yields this often before it sleeps. */
    YIELDS = 500
};

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    void (*work)(void *context, int index);
    void *context;
    int count, next;         /* the calls of the run, and the first that nobody has taken */
    atomic_int unfinished;   /* calls that have been taken */
    atomic_uint post_number; /* changes with each run, and on closing */
    bool is_closing;
    int started;
    pthread_t threads[THREADS_MAX];
};

static void open_pool(struct thread_pool *pool)
{
    *pool = (struct thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .posted = PTHREAD_COND_INITIALIZER,
                                 .finished = PTHREAD_COND_INITIALIZER};
}

void threads_await(pthread_cond_t *changed, pthread_mutex_t *lock, int round)
{
    if (round >= YIELDS) {
        pthread_cond_wait(changed, lock);
        return;
    }
    pthread_mutex_unlock(lock);
    sched_yield();
    pthread_mutex_lock(lock);
}

/* Makes the calls that are left. The lock is held, but not during a call. */
static void take_calls(struct thread_pool *pool)
{
    while (pool->next < pool->count) {
        int index = pool->next++;
        pool->unfinished++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, index);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_signal(&pool->finished);
    }
}

static void *serve(void *argument)
{
    struct thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (take_calls(pool); !pool->is_closing; take_calls(pool)) {
        unsigned seen = pool->post_number;
        pthread_mutex_unlock(&pool->lock);
        for (int i = 0; i < YIELDS && pool->post_number == seen; i++)
            sched_yield();
        pthread_mutex_lock(&pool->lock);
        while (pool->post_number == seen)
            pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start(struct thread_pool *pool, int wanted)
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
    while (pool->started < wanted &&
           pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0)
        pool->started++;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void thread_pool_run(struct thread_pool *pool, int count, void (*work)(void *context, int index),
                     void *context)
{
    if (count <= 1) {
        if (count == 1)
            work(context, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->count = count;
    pool->next = 1;
    pool->post_number++;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < count; i++)
        pthread_cond_signal(&pool->posted);
    if (pool->started < count - 1)
        start(pool, count - 1);

    work(context, 0);
    pthread_mutex_lock(&pool->lock);
    take_calls(pool);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < YIELDS && pool->unfinished > 0; i++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while (pool->unfinished > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void close_pool(void *object)
{
    struct thread_pool *pool = object;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pool->post_number++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->posted);
    while (pool->started > 0)
        pthread_join(pool->threads[--pool->started], NULL);
}

struct thread_pool *thread_pool_create(struct arena *arena, struct error *err)
{
    struct thread_pool *pool = arena_alloc(arena, 1, sizeof *pool, err);
    if (!pool)
        return NULL;
    open_pool(pool);
    return arena_defer(arena, close_pool, pool, err) ? pool : NULL;
}

void threads_run(int count, void (*work)(void *context, int index), void *context)
{
    struct thread_pool pool;
    open_pool(&pool);
    thread_pool_run(&pool, count, work, context);
    close_pool(&pool);
}
