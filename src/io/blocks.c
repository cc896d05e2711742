/* Work on numbered blocks of text, shared among threads. */
#include "io/blocks.h"

#include <pthread.h>

#include "base/sizes.h"
#include "base/threads.h"

enum {
    BLOCKS_PER_THREAD = 2, /* the least that is worth starting one */
    BUDGET_SHARE = 2       /* the threads' buffers take at most this fraction of what is left */
};

struct block_pass {
    bool (*work)(void *context, int64_t number);
    void *context;
    _Atomic int64_t next, first_unfinished;
};

struct block_queue {
    struct output *output;
    const struct block_text *text;
    char *buffers; /* one for each thread */
    _Atomic int64_t next;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    int64_t turn;
    bool failed;
    struct error *err;
};

static int threads_worth(int64_t count, int64_t threads)
{
    return (int)size_clamp(count / BLOCKS_PER_THREAD, 1, size_min(threads, THREADS_MAX));
}

static void work_on_blocks(void *context, int thread)
{
    (void)thread;
    struct block_pass *pass = context;
    for (int64_t i; (i = pass->next++) < pass->first_unfinished;) {
        if (pass->work(pass->context, i))
            continue;
        int64_t known = pass->first_unfinished;
        while (i < known && !atomic_compare_exchange_weak(&pass->first_unfinished, &known, i))
            continue;
    }
}

int64_t blocks_run(int64_t count, int threads, bool (*work)(void *context, int64_t number),
                   void *context)
{
    struct block_pass pass = {work, context, 0, count};
    threads_run(threads_worth(count, threads), work_on_blocks, &pass);
    return pass.first_unfinished;
}

/* Every earlier block has been taken by a thread that is running, so the wait ends. */
static bool write_in_turn(struct block_queue *queue, int64_t number, const char *bytes, size_t size)
{
    pthread_mutex_lock(&queue->lock);
    for (int round = 0; queue->turn < number; round++)
        threads_await(&queue->turn_passed, &queue->lock, round);
    bool ok = !queue->failed && output_write(queue->output, bytes, size, queue->err);
    queue->failed = !ok;
    queue->turn++;
    pthread_cond_broadcast(&queue->turn_passed);
    pthread_mutex_unlock(&queue->lock);
    return ok;
}

static void encode_blocks(void *context, int thread)
{
    struct block_queue *queue = context;
    const struct block_text *text = queue->text;
    char *bytes = queue->buffers + (size_t)thread * text->room;
    for (int64_t i; (i = queue->next++) < text->count;)
        if (!write_in_turn(queue, i, bytes, text->encode(text->context, i, bytes)))
            return;
}

bool blocks_write(struct output *output, const struct block_text *text, int threads,
                  struct error *err)
{
    struct budget *budget = output->arena->budget;
    size_t affordable = budget_left(budget) / BUDGET_SHARE / text->room;
    threads = threads_worth(text->count, size_min(threads, (int64_t)affordable));
    struct block_queue queue = {
        .output = output,
        .text = text,
        .buffers = budget_alloc(budget, (size_t)threads * text->room, err),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .err = err,
    };
    if (!queue.buffers)
        return false;
    threads_run(threads, encode_blocks, &queue);
    budget_free(budget, queue.buffers);
    return !queue.failed;
}
