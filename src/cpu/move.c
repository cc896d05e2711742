/* The loops are written once over the element size, and inlined for each. */
#include "cpu/move.h"

#include "base/sizes.h"
#include "cpu/order_kernels.h"

/* Copies `size` bytes from each pick. */
SCALAR_INLINE void gather(const struct batch *batch, size_t element, int width, size_t size)
{
    const char *values = batch->arrays[BATCH_VALUES];
    const uint64_t *picks = batch->arrays[BATCH_PICKS];
    char *result = batch->arrays[BATCH_RESULT];
    uint64_t end = (uint64_t)size_max(batch->extent.counts[BATCH_VALUES] - width + 1, 0);
    size_t count = (size_t)batch->extent.counts[BATCH_PICKS];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (__builtin_expect(picks[i] < end, true))
            memcpy(result + i * size, values + picks[i] * element, size);
        else
            memset(result + i * size, 0, size);
    }
}

SCALAR_INLINE void take(const struct core *core, const struct batch *batch, size_t size)
{
    static const char zero[DTYPE_MAX_SIZE];
    const char *row = batch->arrays[BATCH_VALUES];
    const uint64_t *picks = batch->arrays[BATCH_PICKS];
    char *result = batch->arrays[BATCH_RESULT];
    const size_t length = (size_t)core->length, width = (size_t)core->width;
    const size_t step = core->kind == CORE_TAKE_EACH ? width : 0;
    const char *end = row + (size_t)batch->extent.counts[BATCH_VALUES] * size;
    for (; row < end; row += length * size, picks += step, result += width * size)
        for (size_t i = 0; i < width; i++)
            memcpy(result + i * size, picks[i] < length ? row + picks[i] * size : zero, size);
}

/* Writes value i, or without values its number. */
SCALAR_INLINE void put_value(char *to, const char *values, int64_t i, int64_t first, size_t size)
{
    int64_t number = first + i;
    memcpy(to, values ? values + (size_t)i * size : (const char *)&number, size);
}

/* Every value is written, and only a picked one stays, which needs no branch. Only near the end of
 * the result could that write past it. */
SCALAR_INLINE void filter(const struct core_call *call, const char *values, const uint8_t *truths,
                          size_t size)
{
    const struct batch *batch = call->batch;
    const struct sort_kernels *sorts = call->kernels->sorts;
    const struct key_kernels *vectors = size == sizeof(int32_t)   ? &sorts->narrow
                                        : size == sizeof(int64_t) ? &sorts->wide
                                                                  : NULL;
    const int64_t *offsets = batch->offsets, first = batch->first_value;
    const int64_t count = batch->extent.counts[BATCH_VALUES];
    const int64_t wanted = batch->extent.counts[BATCH_RESULT];
    char *result = batch->arrays[BATCH_RESULT];
    for (int64_t run = 0; run < batch->extent.lists; run++) {
        int64_t kept = offsets[run] - offsets[0], i = run * FILTER_RUN;
        if (offsets[run + 1] == offsets[run])
            continue;
        if (kept + FILTER_RUN <= wanted && values && vectors) {
            vectors->filter(result + (size_t)kept * size, values + (size_t)i * size, truths + i);
        } else if (kept + FILTER_RUN <= wanted) {
#pragma GCC unroll 8
            for (int step = 0; step < FILTER_RUN; step++, kept += truths[i++])
                put_value(result + (size_t)kept * size, values, i, first, size);
        } else {
            for (; i < count && kept < offsets[run + 1] - offsets[0]; kept += truths[i++])
                put_value(result + (size_t)kept * size, values, i, first, size);
        }
    }
}

/* A short list is filled to a fixed length, and the next overwrites what was too much. */
SCALAR_INLINE void repeat(const struct batch *batch, size_t size)
{
    enum { BURST = 8 };
    const char *values = batch->arrays[BATCH_VALUES];
    char *result = batch->arrays[BATCH_RESULT];
    size_t count = (size_t)batch->extent.counts[BATCH_RESULT], at = 0;
    for (size_t list = 0; list < (size_t)batch->extent.lists; list++) {
        size_t end = (size_t)(batch->offsets[list + 1] - batch->offsets[0]);
        char value[DTYPE_MAX_SIZE];
        memcpy(value, values + list * size, size);
        for (; at < end && at + BURST <= count; at += BURST)
            for (size_t i = 0; i < BURST; i++)
                memcpy(result + (at + i) * size, value, size);
        for (; at < end; at++)
            memcpy(result + at * size, value, size);
        at = end;
    }
}

SCALAR_INLINE void move_as(const struct core_call *call, size_t size)
{
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    const char *values = batch->arrays[BATCH_VALUES];
    if (core->kind == CORE_GATHER)
        gather(batch, dtype_size(core->dtype), core->width, size);
    else if (core->kind == CORE_REPEAT)
        repeat(batch, size);
    else if (core->kind != CORE_FILTER)
        take(core, batch, size);
    else if (values)
        filter(call, values, batch->arrays[BATCH_PICKS], size);
}

/* With a constant size each copy is one instruction. */
unsigned move_elements(const struct core_call *call)
{
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    size_t element = dtype_size(core->dtype);
    size_t size = core->kind == CORE_GATHER ? (size_t)core->width * element : element;
    if (core->kind == CORE_LOCATE)
        filter(call, NULL, batch->arrays[BATCH_VALUES], sizeof(int64_t));
    else if (size == sizeof(uint8_t))
        move_as(call, sizeof(uint8_t));
    else if (size == sizeof(uint16_t))
        move_as(call, sizeof(uint16_t));
    else if (size == sizeof(uint32_t))
        move_as(call, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        move_as(call, sizeof(uint64_t));
    else if (size == DTYPE_MAX_SIZE)
        move_as(call, DTYPE_MAX_SIZE);
    else
        gather(batch, element, core->width, size);
    return 0;
}
