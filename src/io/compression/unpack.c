/* Feeding a decompressor. */
#include "io/compression/unpack.h"

#include <inttypes.h>

#include "io/pipe.h"

enum { STEP_SIZE = 128 << 10 };

struct unpacker {
    struct unpacking unpacking;
    struct input *packed;
    struct decompressor *decompressor; /* NULL at the end */
    int64_t taken;
    char *bytes;
    struct byte_flow flow;
};

static void finish(void *object)
{
    struct unpacker *unpacker = object;
    if (unpacker->decompressor)
        unpacker->decompressor->close(unpacker->decompressor);
    budget_free(unpacker->packed->arena->budget, unpacker->bytes);
    unpacker->decompressor = NULL;
    unpacker->bytes = NULL;
}

static bool take(struct unpacking *unpacking, void *bytes, size_t size, size_t *got,
                 struct error *err)
{
    struct unpacker *unpacker = (struct unpacker *)unpacking;
    struct byte_flow *flow = &unpacker->flow;
    flow->to = bytes;
    flow->to_size = size;
    while (flow->to_size > 0 && unpacker->decompressor) {
        if (flow->from_size == 0) {
            flow->from = unpacker->bytes;
            if (!input_read_some(unpacker->packed, unpacker->taken, unpacker->bytes, STEP_SIZE,
                                 &flow->from_size, err))
                return false;
            unpacker->taken += (int64_t)flow->from_size;
        }
        size_t room = flow->to_size;
        bool is_last = flow->from_size == 0;
        if (is_last && flow->may_end)
            finish(unpacker);
        else if (!unpacker->decompressor->step(unpacker->decompressor, flow, err))
            return false;
        else if (is_last && !flow->may_end && flow->to_size == room)
            return error_set(
                err, "%s: truncated: it ends at byte %" PRId64 ", inside the compressed data",
                unpacker->packed->name, unpacker->taken);
    }
    *got = size - flow->to_size;
    return true;
}

struct input *unpack_open(struct input *packed, const struct compression *compression,
                          struct error *err)
{
    struct arena *arena = packed->arena;
    const struct compression_calls *calls = compression->load(packed->name, err);
    struct unpacker *unpacker = calls ? arena_alloc(arena, 1, sizeof *unpacker, err) : NULL;
    if (!unpacker)
        return NULL;
    *unpacker = (struct unpacker){{take}, .packed = packed};
    struct input *input = NULL;
    if (!arena_defer(arena, finish, unpacker, err) ||
        !(unpacker->bytes = budget_alloc(arena->budget, STEP_SIZE, err)) ||
        !(unpacker->decompressor = calls->open_decompressor(packed->name, arena->budget, err)) ||
        !(input = input_create_other(packed, packed->request.path, err)))
        return NULL;
    input->name = packed->name;
    input->backing = INPUT_PIPE;
    input->unpacking = &unpacker->unpacking;
    return input;
}
