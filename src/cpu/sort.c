/* The values of a few lists at a time become keys, and each list's keys go to a kernel. */
#include "cpu/sort.h"

#include <stdatomic.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "cpu/order_kernels.h"
#include "scalar/order.h"

enum {
    GROUP_COUNT = 1 << 11, /* values whose keys stay in the nearest cache */
    LIST_STRIDE = 16,
    SHARED_COUNT = 1 << 18 /* values to turn into keys that are worth a thread */
};

struct coding_job {
    const struct key_coding *coding;
    const struct core *core;
    char *keys, *values;
    int64_t count, threads;
    bool encodes;
    atomic_bool loses_bits;
};

static void code_share(void *context, int index)
{
    struct coding_job *job = context;
    int64_t share = size_divide_up(job->count, job->threads), first = share * index;
    size_t count = (size_t)size_min(share, job->count - first);
    char *keys = job->keys + (size_t)first * sort_key_size(job->core->dtype);
    char *values = job->values + (size_t)first * dtype_size(job->core->dtype);
    if (!job->encodes)
        job->coding->decode(values, keys, count, job->core->descending);
    else if (job->coding->encode(keys, values, count, job->core->descending))
        job->loses_bits = true;
}

static void code(struct coding_job *job, bool encodes, void *values)
{
    job->encodes = encodes;
    job->values = values;
    if (job->threads == 1)
        code_share(job, 0);
    else
        threads_run((int)job->threads, code_share, job);
}

/* The keys of a sort lie in its result if they fit. */
static bool sorts_in_result(const struct core *core)
{
    return core->kind == CORE_SORT && dtype_size(core->dtype) == sort_key_size(core->dtype);
}

/* Room is the keys of a batch, then what its longest list needs. */
static size_t keys_room(const struct batch_load *load)
{
    size_t size = (size_t)load->largest.counts[BATCH_VALUES] * sort_key_size(load->core->dtype);
    return sorts_in_result(load->core) ? 0 : size + size % sizeof(int64_t);
}

size_t sort_room(const struct batch_load *load)
{
    enum core_kind kind = load->core->kind;
    size_t each = kind == CORE_TOP       ? 2 * sizeof(int64_t)
                  : kind == CORE_ARGSORT ? sizeof(int64_t)
                                         : sort_key_size(load->core->dtype);
    return keys_room(load) + (size_t)load->largest.longest * each;
}

static const struct key_kernels *kernels_for(const struct sort_kernels *kernels, enum dtype dtype)
{
    return sort_key_size(dtype) == sizeof(int64_t) ? &kernels->wide : &kernels->narrow;
}

static void select_ranks(const struct sort_kernels *kernels, const struct core *core,
                         const struct key_list *list, const int64_t *ranks, char *result)
{
    size_t key_size = sort_key_size(core->dtype), size = dtype_size(core->dtype);
    kernels_for(kernels, core->dtype)->arrange(list, ranks, (size_t)core->width);
    for (size_t i = 0; i < (size_t)core->width; i++)
        kernels->coding[core->dtype].decode(
            result + i * size, (char *)list->keys + (size_t)ranks[i] * key_size, 1, false);
}

/* A short list's register takes in its neighbours too, and would wait for their stores. So the
 * lists go in another order: each LIST_STRIDE-th from the first on, then from the second, and so
 * on. */
static size_t next_list(size_t i, size_t count)
{
    size_t phase = i % LIST_STRIDE + 1;
    return i + LIST_STRIDE < count ? i + LIST_STRIDE : phase < LIST_STRIDE ? phase : count;
}

static void order_lists(const struct sort_kernels *kernels, const struct batch_load *load,
                        const struct batch *batch, char *keys, void *spare)
{
    const struct core *core = load->core;
    size_t key_size = sort_key_size(core->dtype), width = (size_t)core->width;
    const struct key_kernels *keyed = kernels_for(kernels, core->dtype);
    char *result = batch->arrays[BATCH_RESULT];
    int64_t *positions = batch->arrays[BATCH_RESULT];
    for (size_t i = 0, count = (size_t)batch->extent.lists; i < count; i = next_list(i, count)) {
        size_t first = (size_t)(batch->offsets[i] - batch->offsets[0]);
        struct key_list list = {keys + first * key_size,
                                (size_t)(batch->offsets[i + 1] - batch->offsets[i]), spare,
                                load->threads};
        if (core->kind == CORE_SORT) {
            keyed->arrange(&list, NULL, 0);
        } else if (core->kind == CORE_ARGSORT) {
            keyed->order(&list, positions + first);
        } else if (core->kind == CORE_TOP) {
            int64_t *candidates = (int64_t *)spare + list.count;
            keyed->order_first(&list, width, candidates);
            memcpy(positions + i * width, candidates, width * sizeof *candidates);
        } else {
            select_ranks(kernels, core, &list, batch->arrays[BATCH_PICKS],
                         result + i * width * dtype_size(core->dtype));
        }
    }
}

static void sort_group(const struct sort_kernels *kernels, const struct batch_load *load,
                       const struct batch *batch, void *room)
{
    const struct core *core = load->core;
    char *values = batch->arrays[BATCH_VALUES], *result = batch->arrays[BATCH_RESULT];
    int64_t count = batch->extent.counts[BATCH_VALUES];
    struct coding_job job = {&kernels->coding[core->dtype], core,
                             sorts_in_result(core) ? result : room, .count = count,
                             .threads = size_clamp(count / SHARED_COUNT, 1, load->threads)};
    code(&job, true, values);
    order_lists(kernels, load, batch, job.keys, (char *)room + keys_room(load));
    if (core->kind != CORE_SORT)
        return;
    code(&job, false, result);
    for (int64_t i = 0; job.loses_bits && i < batch->extent.lists; i++) {
        size_t start = (size_t)(batch->offsets[i] - batch->offsets[0]) * dtype_size(core->dtype);
        job.coding->restore(result + start, values + start,
                            (size_t)(batch->offsets[i + 1] - batch->offsets[i]), core->descending);
    }
}

unsigned sort_lists(const struct core_call *call)
{
    const struct batch *batch = call->batch;
    const struct core *core = call->core;
    struct batch group = *batch;
    for (int64_t left = batch->extent.lists; left > 0;) {
        int64_t lists = 1;
        while (lists < left && group.offsets[lists + 1] - group.offsets[0] <= GROUP_COUNT)
            lists++;
        int64_t count = group.offsets[lists] - group.offsets[0];
        int64_t results = core_descriptor_of(core->kind)->shares[BATCH_RESULT] == SHARE_WIDTH
                              ? lists * core->width
                              : count;
        group.extent = (struct batch_extent){.counts[BATCH_VALUES] = count, .lists = lists};
        sort_group(call->kernels->sorts, call->load, &group, call->room);
        group.arrays[BATCH_VALUES] =
            (char *)group.arrays[BATCH_VALUES] + (size_t)count * dtype_size(core->dtype);
        group.arrays[BATCH_RESULT] =
            (char *)group.arrays[BATCH_RESULT] + (size_t)results * dtype_size(core->result);
        group.offsets += lists;
        left -= lists;
    }
    return 0;
}
