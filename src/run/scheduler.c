/* Workers claim *jobs* in order. A job is one box of kept points and some consecutive boxes of
 * reduced ones, or else one batch. Whatever must happen in order, merging partial results and
 * writing to an ordered sink, happens in the job's *turn*. */
#include "run/scheduler.h"

#include <pthread.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "run/worker.h"

enum { TASKS_PER_JOB_MAX = 32, JOBS_PER_THREAD = 8, JOBS_PER_BOX = 8, JOBS_PER_CLAIM_MAX = 32 };

struct scheduler {
    struct runner *runner;
    struct stage_state shared;
    struct worker *workers;
    int64_t reduced_boxes, tasks_per_job, jobs_per_box, job_count;
    int threads; /* the most that may work */
    bool has_pipes, takes_turns;
    int folding;          /* the section whose partial results are merged, or -1 */
    struct partial total; /* of the box whose jobs are being merged */
    struct worker *last_merger;

    pthread_mutex_t claim; /* held while pipes are read, which keeps them in order */
    int64_t next_job;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    int64_t turn;
    atomic_bool failed;
    struct error *err;
};

static void fail(struct scheduler *s, const struct error *err)
{
    pthread_mutex_lock(&s->lock);
    if (!atomic_exchange(&s->failed, true))
        *s->err = *err;
    pthread_cond_broadcast(&s->turn_passed);
    pthread_mutex_unlock(&s->lock);
    if (s->shared.batches.track)
        handover_abandon(s->shared.batches.track);
}

/* False if another worker has failed. */
static bool await_turn(struct scheduler *s, int64_t job)
{
    pthread_mutex_lock(&s->lock);
    for (int round = 0; s->turn != job && !s->failed; round++)
        threads_await(&s->turn_passed, &s->lock, round);
    pthread_mutex_unlock(&s->lock);
    return !s->failed;
}

static void pass_turn(struct scheduler *s)
{
    pthread_mutex_lock(&s->lock);
    s->turn++;
    pthread_mutex_unlock(&s->lock);
    pthread_cond_broadcast(&s->turn_passed);
}

/* Runs the job's tasks. Its pipes have been read. */
static bool compute(struct scheduler *s, struct worker *worker, int64_t job, struct error *err)
{
    if (s->reduced_boxes == 1) {
        worker_locate(worker, job, 0);
        return worker_read(worker, false, err) && worker_compute(worker, TASK_WHOLE, NULL, err);
    }
    struct partial *partial = &worker->boxes[SECTION_MAIN].partial;
    int64_t first = job % s->jobs_per_box * s->tasks_per_job;
    int64_t end = size_min(first + s->tasks_per_job, s->reduced_boxes);
    partial->count = 0;
    for (int64_t box = first; box < end; box++) {
        worker_locate(worker, job / s->jobs_per_box, box);
        if (!run_check_interrupt(s->runner, err) || !worker_read(worker, false, err) ||
            !worker_compute(worker, TASK_ACCUMULATE, partial, err))
            return false;
    }
    return s->jobs_per_box > 1 || worker_compute(worker, TASK_FINISH, partial, err);
}

static void merge(struct scheduler *s, struct worker *worker)
{
    const struct box_state *state = &worker->boxes[s->folding];
    const struct partial *part = &state->partial;
    struct partial *total = &s->total;
    for (int i = 0; i < part->count; i++) {
        memcpy(partial_subtree(total, total->count), partial_subtree(part, i),
               total->subtree_words * sizeof *total->words);
        partial_push(total, part->subtrees[i].first, part->subtrees[i].length, state->lane->combine,
                     state->lane);
        s->last_merger = worker;
    }
}

static bool take_turn(struct scheduler *s, struct worker *worker, int64_t job, struct error *err)
{
    if (s->folding < 0)
        return worker_write_in_turn(worker, err);
    merge(s, worker);
    if (s->folding != SECTION_MAIN || (job + 1) % s->jobs_per_box != 0)
        return true;
    bool finished = worker_compute(worker, TASK_FINISH, &s->total, err);
    s->total.count = 0;
    return finished && worker_write_in_turn(worker, err);
}

/* A worker's claim: the jobs from `next` up to `end`. */
struct claim {
    int64_t next, end;
};

/* Leaves the claim empty if no job is left. */
static bool claim_jobs(struct scheduler *s, struct worker *worker, struct claim *claim,
                       struct error *err)
{
    pthread_mutex_lock(&s->claim);
    int64_t left = s->failed ? 0 : s->job_count - s->next_job;
    /* Neighbouring jobs make longer writes. Claims shrink so that all workers end together. */
    int64_t wanted = s->takes_turns || s->has_pipes || s->shared.batches.track
                         ? 1
                         : size_clamp(left / (2 * s->threads), 1, JOBS_PER_CLAIM_MAX);
    claim->next = s->next_job;
    claim->end = s->next_job += size_min(wanted, left);
    bool read = true;
    if (left > 0 && s->has_pipes) {
        worker_locate(worker, claim->next / s->jobs_per_box, claim->next % s->jobs_per_box);
        read = worker_read(worker, true, err);
    }
    if (!read)
        fail(s, err);
    pthread_mutex_unlock(&s->claim);
    return read;
}

/* Returns true too if another worker has failed. */
static bool do_job(struct scheduler *s, struct worker *worker, int64_t job, struct error *err)
{
    if (!run_check_interrupt(s->runner, err) || !compute(s, worker, job, err))
        return false;
    if (!s->takes_turns || !await_turn(s, job))
        return true;
    if (!take_turn(s, worker, job, err))
        return false;
    pass_turn(s);
    return true;
}

static void work(void *context, int index)
{
    struct scheduler *s = context;
    struct worker *worker = &s->workers[index];
    struct observer *observer = index == 0 ? s->runner->observer : NULL;
    struct error err;
    struct claim claim;
    bool sound = true;
    while (sound && claim_jobs(s, worker, &claim, &err) && claim.next < claim.end) {
        for (; sound && !s->failed && claim.next < claim.end; claim.next++)
            sound = do_job(s, worker, claim.next, &err);
        if (observer && observer->progress)
            observer->progress(observer, (double)claim.end / (double)s->job_count);
    }
    if (!sound || !worker_flush(worker, &err))
        fail(s, &err);
}

static int64_t count_boxes(const struct section *section, bool reduced)
{
    if (section->core)
        return reduced ? 1 : section->cuts.count;
    struct box boxes = section->domain;
    for (int axis = 0; axis < boxes.rank; axis++)
        boxes.extent[axis] =
            size_divide_up(boxes.extent[axis], section->workload.largest.extent[axis]);
    return box_count(&boxes, reduced);
}

/* The last job of a box may be short, and its worker then idles until its turn. So a box is either
 * one job or many. */
static int64_t count_tasks_per_job(const struct scheduler *s, int64_t kept_boxes)
{
    int64_t boxes = s->reduced_boxes, jobs_wanted = s->threads * JOBS_PER_THREAD;
    /* A product keeps its totals in one lane. */
    if (s->shared.main->workload.product)
        return boxes;
    if (s->has_pipes)
        return 1;
    if (kept_boxes >= jobs_wanted && boxes / JOBS_PER_BOX < TASKS_PER_JOB_MAX)
        return boxes;
    int64_t fair = size_min(kept_boxes * boxes / jobs_wanted, boxes / JOBS_PER_BOX);
    return size_floor_power_of_two(size_clamp(fair, 1, TASKS_PER_JOB_MAX));
}

static void divide_jobs(struct scheduler *s)
{
    const struct stage *stage = s->shared.stage;
    const struct section *storing = stage_storing(stage);
    for (int i = 0; i < STAGE_SECTIONS; i++)
        s->has_pipes |= s->shared.has_pipes[i];
    int64_t kept_boxes = count_boxes(s->shared.main, false);
    s->reduced_boxes = count_boxes(s->shared.main, true);
    s->tasks_per_job = count_tasks_per_job(s, kept_boxes);
    s->jobs_per_box = size_divide_up(s->reduced_boxes, s->tasks_per_job);
    s->job_count = kept_boxes * s->jobs_per_box;
    s->folding = s->jobs_per_box > 1                     ? SECTION_MAIN
                 : storing->link && storing->link->folds ? SECTION_STORE
                                                         : -1;
    s->takes_turns = s->folding >= 0 || storage_is_ordered(storing->stores->storage);
}

/* Makes room for the subtrees of `points` consecutive reduced points: two of each size, or one
 * if they start from the first, and one more that is being added. */
static bool open_partial(struct partial *partial, struct arena *arena,
                         const struct section *section, int64_t points, int per_size,
                         struct error *err)
{
    int sizes = 1 + __builtin_ctzll((uint64_t)size_floor_power_of_two(points));
    partial->subtree_words = (size_t)(box_count(&section->workload.largest, false) *
                                      program_state_words(&section->program));
    partial->words = arena_block(
        arena, (size_t)(per_size * sizes + 1) * partial->subtree_words * sizeof(uint64_t), err);
    return partial->words != NULL;
}

static bool open_worker(struct scheduler *s, struct worker *worker, struct arena *arena,
                        struct error *err)
{
    const struct section *main = s->shared.main, *storing = stage_storing(s->shared.stage);
    if (!worker_open(worker, arena, &s->shared, err))
        return false;
    if (s->folding == SECTION_STORE)
        return open_partial(&worker->boxes[SECTION_STORE].partial, arena, storing,
                            box_count(&storing->domain, true), 2, err);
    return s->reduced_boxes == 1 || main->workload.product ||
           open_partial(&worker->boxes[SECTION_MAIN].partial, arena, main,
                        s->tasks_per_job * box_count(&main->workload.largest, true), 2, err);
}

static bool may_go_on(const void *runner, struct error *err)
{
    return run_check_interrupt(runner, err);
}

/* A tight budget means fewer workers, not a failure. Returns their number, or 0. */
static int open_workers(struct scheduler *s, struct arena *arena)
{
    int64_t wanted = size_min(s->threads, s->job_count);
    if (s->shared.main->core)
        wanted = size_min(wanted, batches_workers(&s->shared.batches));
    s->shared.batches.load.threads = s->runner->threads / (int)size_max(wanted, 1);
    s->shared.batches.load.may_go_on = may_go_on;
    s->shared.batches.load.runner = s->runner;
    s->workers = arena_alloc(arena, (size_t)wanted, sizeof *s->workers, s->err);
    if (!s->workers || !open_worker(s, s->workers, arena, s->err))
        return 0;
    struct error ignored;
    int count = 1;
    while (count < wanted && open_worker(s, &s->workers[count], arena, &ignored))
        count++;
    return count;
}

static bool finish(struct scheduler *s, int count)
{
    if (s->folding == SECTION_STORE)
        return worker_finish_fold(s->last_merger, &s->total, s->err);
    return !s->shared.main->core || !batches_have_whole(&s->shared.batches, BATCH_RESULT) ||
           workers_finish_whole(s->workers, count, s->err);
}

static bool run_in(struct scheduler *s, struct arena *arena, int *threads)
{
    divide_jobs(s);
    const struct section *folded = s->folding < 0 ? NULL : s->shared.stage->sections[s->folding];
    if (folded &&
        !open_partial(&s->total, arena, folded, box_count(&folded->domain, true), 1, s->err))
        return false;
    int count = *threads = open_workers(s, arena);
    if (count == 0)
        return false;
    thread_pool_run(s->runner->pool, count, work, s);
    bool ran = !s->failed && finish(s, count);
    for (int i = 0; i < count; i++)
        s->runner->flags |= s->workers[i].flags;
    return ran;
}

bool scheduler_run(struct runner *runner, const struct stage *stage, int *threads,
                   struct error *err)
{
    struct scheduler s = {.runner = runner,
                          .threads = runner_threads(runner),
                          .claim = PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .turn_passed = PTHREAD_COND_INITIALIZER,
                          .err = err};
    struct arena arena = {.budget = runner->graph->arena->budget};
    bool ran =
        stage_state_open(&s.shared, &arena, runner, stage, err) && run_in(&s, &arena, threads);
    arena_release(&arena);
    return ran;
}
