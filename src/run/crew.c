/* Workers claim *jobs* in order. A job is one box of kept points and some consecutive boxes of
 * reduced ones. Whatever must happen in order, merging partial results and writing to an ordered
 * sink, happens in the job's *turn*. */
#include "run/crew.h"

#include <pthread.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "run/events.h"
#include "run/store.h"

enum { TASKS_PER_JOB_MAX = 32, JOBS_PER_THREAD = 8, JOBS_PER_BOX = 8, JOBS_PER_CLAIM_MAX = 32 };

struct crew {
    struct runner *runner;
    const struct stage *stage;
    struct worker *workers;
    int64_t reduced_boxes, tasks_per_job, jobs_per_box, job_count;
    int threads; /* the most that may work */
    bool has_pipes, takes_turns;
    struct partial total; /* of the box whose jobs are being merged */

    pthread_mutex_t claim; /* held while pipes are read, which keeps them in order */
    int64_t next_job;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    int64_t turn;
    atomic_bool failed;
    struct error *err;
};

static void fail(struct crew *crew, const struct error *err)
{
    pthread_mutex_lock(&crew->lock);
    if (!atomic_exchange(&crew->failed, true))
        *crew->err = *err;
    pthread_cond_broadcast(&crew->turn_passed);
    pthread_mutex_unlock(&crew->lock);
}

/* False if another worker has failed. */
static bool await_turn(struct crew *crew, int64_t job)
{
    pthread_mutex_lock(&crew->lock);
    while (crew->turn != job && !crew->failed)
        pthread_cond_wait(&crew->turn_passed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    return !crew->failed;
}

static void pass_turn(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->turn++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->turn_passed);
}

static bool execute(const struct crew *crew, struct worker *worker, enum task_kind kind,
                    struct partial *partial, struct error *err)
{
    worker->task.kind = kind;
    worker->task.partial = partial;
    if (kind == TASK_FINISH)
        partial_collapse(partial, worker->lane->combine, worker->lane);
    if (!worker->lane->run(worker->lane, &worker->task, &worker->flags, err) ||
        !events_check(worker->flags, crew->runner->allowed, err))
        return false;
    if (kind != TASK_ACCUMULATE)
        store_encode(worker);
    return true;
}

/* Runs the job's tasks. Its pipes have been read. */
static bool compute(struct crew *crew, struct worker *worker, int64_t job, struct error *err)
{
    if (crew->reduced_boxes == 1) {
        worker_locate(worker, job, 0);
        return worker_read(worker, false, err) && execute(crew, worker, TASK_WHOLE, NULL, err);
    }
    int64_t first = job % crew->jobs_per_box * crew->tasks_per_job;
    int64_t end = size_min(first + crew->tasks_per_job, crew->reduced_boxes);
    worker->partial.count = 0;
    for (int64_t box = first; box < end; box++) {
        worker_locate(worker, job / crew->jobs_per_box, box);
        if (!worker_read(worker, false, err) ||
            !execute(crew, worker, TASK_ACCUMULATE, &worker->partial, err))
            return false;
    }
    return crew->jobs_per_box > 1 || execute(crew, worker, TASK_FINISH, &worker->partial, err);
}

static bool deliver(struct crew *crew, struct worker *worker, int64_t job, struct error *err)
{
    if (crew->jobs_per_box == 1)
        return store_write(worker, err);
    struct partial *total = &crew->total, *part = &worker->partial;
    if (job % crew->jobs_per_box == 0)
        total->count = 0;
    for (int i = 0; i < part->count; i++) {
        memcpy(partial_subtree(total, total->count), partial_subtree(part, i),
               total->subtree_words * sizeof *total->words);
        partial_push(total, part->subtrees[i].first, part->subtrees[i].length,
                     worker->lane->combine, worker->lane);
    }
    return (job + 1) % crew->jobs_per_box != 0 ||
           (execute(crew, worker, TASK_FINISH, total, err) && store_write(worker, err));
}

/* A worker's claim: the jobs from `next` up to `end`. */
struct claim {
    int64_t next, end;
};

/* Leaves the claim empty if no job is left. */
static bool claim_jobs(struct crew *crew, struct worker *worker, struct claim *claim,
                       struct error *err)
{
    pthread_mutex_lock(&crew->claim);
    int64_t left = crew->failed ? 0 : crew->job_count - crew->next_job;
    /* Neighbouring jobs make longer writes. Claims shrink so that all workers end together. */
    int64_t wanted = crew->takes_turns || crew->has_pipes
                         ? 1
                         : size_clamp(left / (2 * crew->threads), 1, JOBS_PER_CLAIM_MAX);
    claim->next = crew->next_job;
    claim->end = crew->next_job += size_min(wanted, left);
    bool read = true;
    if (left > 0 && crew->has_pipes) {
        worker_locate(worker, claim->next / crew->jobs_per_box, claim->next % crew->jobs_per_box);
        read = worker_read(worker, true, err);
    }
    if (!read)
        fail(crew, err);
    pthread_mutex_unlock(&crew->claim);
    return read;
}

/* Returns true too if another worker has failed. */
static bool do_job(struct crew *crew, struct worker *worker, int64_t job, struct error *err)
{
    if (!compute(crew, worker, job, err))
        return false;
    if (!crew->takes_turns)
        return deliver(crew, worker, job, err);
    if (!await_turn(crew, job))
        return true;
    if (!deliver(crew, worker, job, err))
        return false;
    pass_turn(crew);
    return true;
}

static void work(void *context, int index)
{
    struct crew *crew = context;
    struct worker *worker = &crew->workers[index];
    struct observer *observer = index == 0 ? crew->runner->observer : NULL;
    struct error err;
    struct claim claim;
    bool sound = true;
    while (sound && claim_jobs(crew, worker, &claim, &err) && claim.next < claim.end) {
        for (; sound && claim.next < claim.end; claim.next++)
            sound = do_job(crew, worker, claim.next, &err);
        if (observer && observer->progress)
            observer->progress(observer, (double)claim.end / (double)crew->job_count);
    }
    if (!sound || !store_flush(worker, &err))
        fail(crew, &err);
}

static int64_t count_boxes(const struct stage *stage, bool reduced)
{
    struct box boxes = stage->domain;
    for (int axis = 0; axis < boxes.rank; axis++)
        boxes.extent[axis] =
            size_divide_up(boxes.extent[axis], stage->workload.largest.extent[axis]);
    return box_count(&boxes, reduced);
}

/* The last job of a box may be short, and its worker then idles until its turn. So a box is either
 * one job or many. */
static int64_t count_tasks_per_job(const struct crew *crew, int64_t kept_boxes)
{
    int64_t boxes = crew->reduced_boxes, jobs_wanted = crew->threads * JOBS_PER_THREAD;
    /* A product keeps its totals in one lane. */
    if (crew->stage->workload.product)
        return boxes;
    if (crew->has_pipes)
        return 1;
    if (kept_boxes >= jobs_wanted && boxes / JOBS_PER_BOX < TASKS_PER_JOB_MAX)
        return boxes;
    int64_t fair = size_min(kept_boxes * boxes / jobs_wanted, boxes / JOBS_PER_BOX);
    return size_floor_power_of_two(size_clamp(fair, 1, TASKS_PER_JOB_MAX));
}

static void divide_jobs(struct crew *crew, const struct channel *channels)
{
    const struct stage *stage = crew->stage;
    for (int i = 0; i < stage->program.load_count; i++)
        crew->has_pipes |= channel_is_pipe(&channels[i]);
    int64_t kept_boxes = count_boxes(stage, false);
    crew->reduced_boxes = count_boxes(stage, true);
    crew->tasks_per_job = count_tasks_per_job(crew, kept_boxes);
    crew->jobs_per_box = size_divide_up(crew->reduced_boxes, crew->tasks_per_job);
    crew->job_count = kept_boxes * crew->jobs_per_box;
    const struct sink *sink = stage->stores[0].storage->sink;
    crew->takes_turns = crew->jobs_per_box > 1 || (!sink->memory && sink->ordered);
}

/* Makes room for the subtrees of `points` consecutive reduced points: two of each size, or one
 * if they start from the first, and one more that is being added. */
static bool open_partial(struct partial *partial, struct arena *arena, const struct stage *stage,
                         int64_t points, int per_size, struct error *err)
{
    int sizes = 1 + __builtin_ctzll((uint64_t)size_floor_power_of_two(points));
    partial->subtree_words =
        (size_t)(box_count(&stage->workload.largest, false) * program_state_words(&stage->program));
    partial->words = arena_block(
        arena, (size_t)(per_size * sizes + 1) * partial->subtree_words * sizeof(uint64_t), err);
    return partial->words != NULL;
}

static bool hire(struct crew *crew, struct worker *worker, struct arena *arena,
                 const struct channel *channels, struct error *err)
{
    const struct stage *stage = crew->stage;
    int64_t points = crew->tasks_per_job * box_count(&stage->workload.largest, true);
    return worker_open(worker, arena, crew->runner->executor, stage, channels, err) &&
           (crew->reduced_boxes == 1 || stage->workload.product ||
            open_partial(&worker->partial, arena, stage, points, 2, err));
}

static bool run_in(struct crew *crew, struct arena *arena, int *threads)
{
    const struct stage *stage = crew->stage;
    const struct channel *channels = channels_open(arena, stage, crew->runner->executor, crew->err);
    if (!channels)
        return false;
    divide_jobs(crew, channels);
    int wanted = (int)size_min(crew->threads, crew->job_count);
    crew->workers = arena_alloc(arena, (size_t)wanted, sizeof *crew->workers, crew->err);
    if (!crew->workers ||
        (crew->jobs_per_box > 1 && !open_partial(&crew->total, arena, stage,
                                                 box_count(&stage->domain, true), 1, crew->err)) ||
        !hire(crew, &crew->workers[0], arena, channels, crew->err))
        return false;
    /* A tight budget means fewer threads, not a failure. */
    struct error ignored;
    int hired = 1;
    while (hired < wanted && hire(crew, &crew->workers[hired], arena, channels, &ignored))
        hired++;
    threads_run(hired, work, crew);
    for (int i = 0; i < hired; i++)
        crew->runner->flags |= crew->workers[i].flags;
    *threads = hired;
    return !crew->failed;
}

bool crew_run(struct runner *runner, const struct stage *stage, int *threads, struct error *err)
{
    struct crew crew = {.runner = runner,
                        .stage = stage,
                        .threads = runner_threads(runner),
                        .claim = PTHREAD_MUTEX_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn_passed = PTHREAD_COND_INITIALIZER,
                        .err = err};
    struct arena arena = {.budget = runner->graph->arena->budget};
    bool ran = run_in(&crew, &arena, threads);
    arena_release(&arena);
    return ran;
}
