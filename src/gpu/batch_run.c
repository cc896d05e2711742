/* The table of the cores, and the copies around their jobs. */
#include "gpu/batch_run.h"

#include "gpu/list_jobs.h"
#include "gpu/numeric_jobs.h"
#include "gpu/order_jobs.h"

static bool equip_lists(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                        struct error *err)
{
    return batch_lane_take(lane, &lane->tables[0], largest->lists + 1, sizeof(int64_t), err);
}

static bool count_picks(struct launcher *l)
{
    const int64_t *counts = l->batch->extent.counts;
    return (l->lane->has_begun || launcher_start(l, JOB_CLEAR, counts[BATCH_RESULT], NULL,
                                                 launcher_array(l, BATCH_RESULT))) &&
           launcher_start(l, JOB_COUNT, counts[BATCH_PICKS], NULL, NULL);
}

/* A core without `run` is one job, with an item for each result, or else for each list. */
static const struct gpu_core {
    bool (*equip)(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                  struct error *err);
    bool (*run)(struct launcher *l);
    bool (*finish)(struct launcher *l); /* of a whole result, or NULL */
    enum batch_job job;
    bool takes_lists;
} cores[] = {[CORE_GATHER] = {.job = JOB_GATHER},
             [CORE_FILTER] = {equip_lists, .job = JOB_FILTER, .takes_lists = true},
             [CORE_LOCATE] = {equip_lists, .job = JOB_LOCATE, .takes_lists = true},
             [CORE_REPEAT] = {equip_lists, .job = JOB_REPEAT},
             [CORE_REDUCE] = {list_jobs_equip, .run = list_jobs_reduce},
             [CORE_SCAN] = {list_jobs_equip, .run = list_jobs_scan},
             [CORE_SCAN_DOWN] = {list_jobs_equip_down, .run = list_jobs_scan_down},
             [CORE_TAKE] = {.job = JOB_TAKE},
             [CORE_TAKE_EACH] = {.job = JOB_TAKE_EACH},
             [CORE_SEARCH] = {.job = JOB_SEARCH},
             [CORE_COUNT] = {.run = count_picks},
             [CORE_SCATTER] = {order_jobs_equip_bins, order_jobs_scatter,
                               .finish = order_jobs_finish_scatter},
             [CORE_PARTITION] = {order_jobs_equip_bins, .run = order_jobs_partition},
             [CORE_TRANSFORM] = {numeric_jobs_equip_transform, .run = numeric_jobs_transform},
             [CORE_CONVOLVE] = {numeric_jobs_equip_transform, .run = numeric_jobs_transform},
             [CORE_SOLVE] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_INVERT] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_PIVOTS] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_CHOLESKY] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_QR] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_EIGH] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_SVD] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_EIG] = {numeric_jobs_equip_matrices, .run = numeric_jobs_factorise},
             [CORE_SORT] = {order_jobs_equip, .run = order_jobs_sort},
             [CORE_ARGSORT] = {order_jobs_equip, .run = order_jobs_sort},
             [CORE_TOP] = {order_jobs_equip, .run = order_jobs_sort},
             [CORE_SELECT] = {order_jobs_equip, .run = order_jobs_sort}};

bool gpu_batch_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                     struct error *err)
{
    const struct gpu_core *core = &cores[lane->core->kind];
    return !core->equip || core->equip(lane, largest, err);
}

static bool start_jobs(struct launcher *l, enum task_kind kind)
{
    const struct gpu_core *core = &cores[l->lane->core->kind];
    const struct batch_extent *extent = &l->batch->extent;
    if (kind == TASK_FINISH)
        return !core->finish || core->finish(l);
    if (core->run)
        return core->run(l);
    return (!l->batch->offsets || launcher_use_lists(l, 0, l->batch->offsets, extent->lists)) &&
           launcher_start(l, core->job,
                          core->takes_lists ? extent->lists : extent->counts[BATCH_RESULT], NULL,
                          NULL);
}

/* The bytes of an array to copy for this task. One that all batches share is copied only once. */
static size_t copied_size(const struct launcher *l, enum task_kind kind, enum batch_array array)
{
    const struct core *core = l->lane->core;
    bool is_whole = core_descriptor_of(core->kind)->shares[array] == SHARE_WHOLE;
    bool is_due = kind == TASK_FINISH ? array == BATCH_RESULT
                                      : !is_whole || (array != BATCH_RESULT && !l->lane->has_begun);
    return is_due && l->lane->arrays[array]
               ? (size_t)l->batch->extent.counts[array] * batch_element_size(core, array)
               : 0;
}

static struct batch_launch describe(const struct launcher *l)
{
    const struct core *core = l->lane->core;
    return (struct batch_launch){device_address_of(launcher_array(l, BATCH_VALUES)),
                                 device_address_of(launcher_array(l, BATCH_PICKS)),
                                 device_address_of(launcher_array(l, BATCH_RESULT)),
                                 .carried = device_address_of(l->lane->carried),
                                 .flags = device_address_of(l->lane->flags),
                                 .value_count = l->batch->extent.counts[BATCH_VALUES],
                                 .first_value = l->batch->first_value,
                                 .width = core->width,
                                 .length = core->length,
                                 .dtype = core->dtype,
                                 .pick_dtype = core->picks,
                                 .reducer = core->reducer,
                                 .descending = core->kind != CORE_SEARCH && core->descending,
                                 .answer = core->answer};
}

bool gpu_batch_run(struct lane *base, const struct task *task, unsigned *flags, struct error *err)
{
    struct gpu_batch_lane *lane = (struct gpu_batch_lane *)base;
    struct launcher l = {lane, task->batch, .err = err};
    void *const *arrays = task->batch->arrays;
    unsigned raised;
    l.launch = describe(&l);
    if (!device_enter(lane->pool->device, err))
        return false;
    for (enum batch_array array = 0; array < BATCH_RESULT; array++)
        if (!batch_lane_send(lane, lane->arrays[array], arrays[array],
                             copied_size(&l, task->kind, array), err))
            return false;
    if (!start_jobs(&l, task->kind) ||
        !batch_lane_fetch(lane, arrays[BATCH_RESULT], lane->arrays[BATCH_RESULT],
                          copied_size(&l, task->kind, BATCH_RESULT), err) ||
        !batch_lane_fetch(lane, &raised, lane->flags, sizeof raised, err))
        return false;
    lane->has_begun = true;
    *flags |= raised;
    return true;
}
