/* The local buffers, and the order of the sections. */
#include "run/worker.h"

#include "base/sizes.h"
#include "run/events.h"
#include "run/region.h"
#include "run/store.h"

bool stage_state_open(struct stage_state *shared, struct arena *arena, const struct runner *runner,
                      const struct stage *stage, struct error *err)
{
    *shared = (struct stage_state){runner, stage, .main = stage->sections[SECTION_MAIN]};
    for (int i = 0; i < STAGE_SECTIONS; i++) {
        const struct section *section = stage->sections[i];
        if (!section || section->core)
            continue;
        if (!(shared->channels[i] = channels_open(arena, section, runner->executor, err)))
            return false;
        for (int j = 0; j < section->program.load_count; j++)
            shared->has_pipes[i] |= channel_is_pipe(&shared->channels[i][j]);
    }
    if (shared->main->core &&
        !batches_open(&shared->batches, arena, shared->main, runner->executor, err))
        return false;
    shared->has_pipes[SECTION_MAIN] |= shared->batches.has_pipes;
    return true;
}

struct device_buffer {
    struct executor *executor;
    void *address;
    size_t size;
};

static void release_device_buffer(void *object)
{
    const struct device_buffer *buffer = object;
    if (buffer->address)
        buffer->executor->release(buffer->executor, buffer->address, buffer->size);
}

static char *take_buffer(struct arena *arena, struct executor *executor, size_t size,
                         struct error *err)
{
    if (!executor_has_device(executor))
        return arena_block(arena, size, err);
    struct device_buffer *buffer = arena_alloc(arena, 1, sizeof *buffer, err);
    if (!buffer || !arena_defer(arena, release_device_buffer, buffer, err))
        return NULL;
    *buffer = (struct device_buffer){executor, executor->hold(executor, size, false, err), size};
    return buffer->address;
}

static bool open_program(struct worker *worker, struct arena *arena, int port, struct error *err)
{
    const struct stage_state *shared = worker->shared;
    const struct section *main = shared->main;
    struct executor *executor = shared->runner->executor;
    int64_t count = main->core ? main->cuts.largest.counts[port]
                               : shared->channels[SECTION_MAIN][port].window.size;
    char *local =
        take_buffer(arena, executor, (size_t)count * dtype_size(main->loads[port].dtype), err);
    worker->locals[port] = local;
    if (main->core)
        worker->batch.buffers[port] = local;
    else
        worker->boxes[SECTION_MAIN].operands[port].data = local;
    return local &&
           box_state_open(&worker->boxes[port], arena, executor, shared->stage->sections[port],
                          shared->channels[port], count, err);
}

bool worker_open(struct worker *worker, struct arena *arena, const struct stage_state *shared,
                 struct error *err)
{
    struct executor *executor = shared->runner->executor;
    worker->shared = shared;
    if (!(shared->main->core
              ? batch_state_open(&worker->batch, arena, &shared->batches, executor, err)
              : box_state_open(&worker->boxes[SECTION_MAIN], arena, executor, shared->main,
                               shared->channels[SECTION_MAIN], 0, err)))
        return false;
    for (int port = 0; port < SECTION_MAIN; port++)
        if (shared->stage->sections[port] && !open_program(worker, arena, port, err))
            return false;
    return true;
}

void worker_locate(struct worker *worker, int64_t kept_box, int64_t reduced_box)
{
    if (worker->shared->main->core)
        batch_state_locate(&worker->batch, kept_box);
    else
        box_state_locate(&worker->boxes[SECTION_MAIN], kept_box, reduced_box);
}

static bool run_task(struct worker *worker, struct lane *lane, const struct task *task,
                     struct error *err)
{
    return lane->run(lane, task, &worker->flags, err) &&
           events_check(worker->flags, worker->shared->runner->allowed, err);
}

/* Stores that are not ordered are written at once. */
static bool run_box(struct worker *worker, struct box_state *state, enum task_kind kind,
                    struct partial *partial, struct error *err)
{
    state->task.kind = kind;
    state->task.partial = partial;
    if (kind == TASK_FINISH)
        partial_collapse(partial, state->lane->combine, state->lane);
    if (!run_task(worker, state->lane, &state->task, err))
        return false;
    if (kind != TASK_ACCUMULATE)
        store_enqueue(state);
    return storage_is_ordered(state->section->stores->storage) || store_write(state, kind, err);
}

struct program_call {
    struct worker *worker;
    struct error *err;
};

static bool run_linked_box(void *context, struct box_state *state)
{
    const struct program_call *call = context;
    return box_state_read(state, true, call->err) && box_state_read(state, false, call->err) &&
           run_box(call->worker, state, state->section->link->folds ? TASK_ACCUMULATE : TASK_WHOLE,
                   &state->partial, call->err);
}

static bool run_program(struct worker *worker, int port, struct error *err)
{
    const struct box_state *main = &worker->boxes[SECTION_MAIN];
    const struct batch_state *batch = &worker->batch;
    struct region region = {&batch->starts[port], &batch->batch.extent.counts[port], &(int64_t){1},
                            worker->locals[port]};
    if (!worker->shared->main->core)
        region = (struct region){main->origin, main->task.box.extent, main->operands[port].stride,
                                 worker->locals[port]};
    return *region.extent == 0 || region_visit(&worker->boxes[port], &region, run_linked_box,
                                               &(struct program_call){worker, err});
}

static bool is_empty_batch(const struct worker *worker)
{
    return worker->shared->main->core && worker->batch.batch.extent.counts[BATCH_RESULT] == 0;
}

/* Whether an event is met must not depend on where the batches are cut. */
bool worker_read(struct worker *worker, bool pipes, struct error *err)
{
    const struct stage_state *shared = worker->shared;
    bool is_empty = is_empty_batch(worker);
    for (int port = 0; port < SECTION_STORE; port++) {
        const struct section *program = shared->stage->sections[port];
        if (program && shared->has_pipes[port] == pipes && (!is_empty || program->may_raise) &&
            !run_program(worker, port, err))
            return false;
    }
    return is_empty ||
           (shared->main->core ? batch_state_read(&worker->batch, pipes, err)
                               : box_state_read(&worker->boxes[SECTION_MAIN], pipes, err));
}

bool worker_compute(struct worker *worker, enum task_kind kind, struct partial *partial,
                    struct error *err)
{
    struct batch_state *batch = &worker->batch;
    bool has_program = worker->shared->stage->sections[SECTION_STORE] != NULL;
    worker->boxes[SECTION_STORE].partial.count = 0;
    if (is_empty_batch(worker))
        return true;
    bool ran = worker->shared->main->core
                   ? run_task(worker, batch->lane, &batch->task, err) &&
                         (has_program || batch_state_write(batch, err))
                   : run_box(worker, &worker->boxes[SECTION_MAIN], kind, partial, err);
    return ran &&
           (!has_program || kind == TASK_ACCUMULATE || run_program(worker, SECTION_STORE, err));
}

/* The state of the section whose stores are the stage's. It has no section if that has batches. */
static struct box_state *storing_state(struct worker *worker)
{
    return &worker->boxes[worker->shared->stage->sections[SECTION_STORE] ? SECTION_STORE
                                                                         : SECTION_MAIN];
}

bool worker_write_in_turn(struct worker *worker, struct error *err)
{
    return !storage_is_ordered(stage_storing(worker->shared->stage)->stores->storage) ||
           store_write(storing_state(worker), TASK_WHOLE, err);
}

bool worker_flush(struct worker *worker, struct error *err)
{
    return !storing_state(worker)->section || store_flush(storing_state(worker), err);
}

bool worker_finish_fold(struct worker *worker, struct partial *total, struct error *err)
{
    return run_box(worker, &worker->boxes[SECTION_STORE], TASK_FINISH, total, err) &&
           worker_write_in_turn(worker, err);
}

bool workers_finish_whole(struct worker *workers, int count, struct error *err)
{
    struct batch_state *first = &workers->batch;
    batch_state_locate(first, 0);
    first->task.kind = TASK_FINISH;
    if (!run_task(workers, first->lane, &first->task, err))
        return false;
    for (int i = 1; i < count; i++)
        batch_state_add(first, &workers[i].batch);
    return batch_state_write_whole(first, err);
}
