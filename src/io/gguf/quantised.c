/* The scales and offsets are sources that unpack as they are read. The integers, which are most of
 * the work, are views of the stored bytes, shifted and masked in the graph. */
#include "io/gguf/quantised.h"

#include <limits.h>

#include "base/sizes.h"
#include "io/stored.h"
#include "tensor/recipe.h"

enum { STEP_SIZE = 32 << 10 };

struct group_source {
    struct source source;
    struct medium medium;
    int64_t offset;
    const struct gguf_type *type;
    bool gives_offsets;
};

static bool read_groups(struct source *source, int64_t first, int64_t count, void *buffer,
                        struct error *err)
{
    const struct group_source *groups = (struct group_source *)source;
    const struct gguf_type *type = groups->type;
    int64_t each = type->block / type->group, end = first + count;
    uint8_t bytes[STEP_SIZE];
    float *to = buffer, values[2][GGUF_GROUPS_MAX];
    while (first < end) {
        int64_t block = first / each,
                blocks = size_min(size_divide_up(end, each) - block, STEP_SIZE / type->size);
        if (!medium_read(&groups->medium, groups->offset + block * type->size, bytes,
                         (size_t)(blocks * type->size), err))
            return false;
        for (int64_t i = 0; i < blocks; i++) {
            int64_t skipped = first - (block + i) * each,
                    taken = size_min(each - skipped, end - first);
            type->unpack(bytes + i * type->size, values[0], values[1]);
            to = mempcpy(to, values[groups->gives_offsets] + skipped, (size_t)taken * sizeof *to);
            first += taken;
        }
    }
    return true;
}

struct dequantiser {
    struct recipes r;
    struct group_source model;
    const struct recipe *bytes;

    /* The blocks, and then axes that cut a block wherever the pattern of any operand changes. */
    struct shape shape;
    int64_t units[RANK_MAX]; /* the elements in one step of each of those */
};

static void cut_blocks(struct dequantiser *d, const struct gguf_type *type, int64_t count)
{
    int cuts = 1 | type->group | type->low.run | type->low.run * CHAR_BIT / type->low.bits;
    if (type->high.bits)
        cuts |= type->high.run | type->high.run * CHAR_BIT / type->high.bits;
    d->shape = (struct shape){1, {count / type->block}};
    for (int unit = type->block / 2, above = type->block; unit > 0; unit /= 2) {
        if (!(cuts & unit))
            continue;
        d->units[d->shape.rank] = unit;
        d->shape.extent[d->shape.rank++] = above / unit;
        above = unit;
    }
}

static const struct recipe *group_values(struct dequantiser *d, bool gives_offsets)
{
    const struct gguf_type *type = d->model.type;
    struct layout layout = {d->shape, {.stride = {type->block / type->group}}};
    for (int axis = 1; axis < layout.shape.rank; axis++)
        layout.access.stride[axis] = d->units[axis] / type->group;
    d->model.gives_offsets = gives_offsets;
    return recipe_view(
        &d->r, recipe_source(&d->r, arena_copy(d->r.arena, &d->model, sizeof d->model, d->r.err)),
        &layout);
}

static const struct recipe *with_byte(struct recipes *r, enum op op, const struct recipe *x,
                                      int value)
{
    return recipe_binary(r, op, x, recipe_constant(r, DTYPE_U8, &(uint8_t){(uint8_t)value}));
}

static const struct recipe *plane_bits(struct dequantiser *d, struct bit_plane plane)
{
    static const uint8_t counting[CHAR_BIT] = {0, 1, 2, 3, 4, 5, 6, 7};
    struct recipes *r = &d->r;
    struct layout bytes = {d->shape, {plane.start, {d->model.type->size}}},
                  shifts = {.shape = d->shape};
    int64_t span = plane.run * CHAR_BIT / plane.bits;
    for (int axis = 1; axis < d->shape.rank; axis++) {
        int64_t unit = d->units[axis];
        bytes.access.stride[axis] = unit / span * plane.run + unit % plane.run;
        shifts.access.stride[axis] = unit % span / plane.run * plane.bits;
    }
    const struct recipe *x = recipe_view(r, d->bytes, &bytes);
    if (plane.bits == CHAR_BIT)
        return recipe_cast(r, x, DTYPE_I8);
    struct source table = {"the shifts", DTYPE_U8, CHAR_BIT, .memory = counting};
    const struct recipe *amounts =
        recipe_source(r, arena_copy(r->arena, &table, sizeof table, r->err));
    x = recipe_binary(r, OP_SHIFT_RIGHT, x, recipe_view(r, amounts, &shifts));
    return with_byte(r, OP_AND, x, (1 << plane.bits) - 1);
}

/* The levels are the bytes of two words, so that picking one needs no gather. */
static const struct recipe *pick_level(struct recipes *r, const struct recipe *x,
                                       const int8_t *levels)
{
    enum { HALF = GGUF_LEVELS / 2 };
    const struct recipe *word =
        recipe_select(r, with_byte(r, OP_LESS, x, HALF), recipe_constant(r, DTYPE_U64, levels),
                      recipe_constant(r, DTYPE_U64, levels + HALF));
    const struct recipe *shift =
        with_byte(r, OP_MULTIPLY, with_byte(r, OP_AND, x, HALF - 1), CHAR_BIT);
    return recipe_cast(r, recipe_binary(r, OP_SHIFT_RIGHT, word, recipe_cast(r, shift, DTYPE_U64)),
                       DTYPE_I8);
}

static const struct recipe *dequantise(struct dequantiser *d, const struct gguf_type *type)
{
    struct recipes *r = &d->r;
    const struct recipe *x = plane_bits(d, type->low);
    if (type->high.bits)
        x = recipe_binary(
            r, OP_OR, x, with_byte(r, OP_MULTIPLY, plane_bits(d, type->high), 1 << type->low.bits));
    x = recipe_cast(r, type->levels ? pick_level(r, x, type->levels) : x, DTYPE_F32);
    if (type->bias)
        x = recipe_binary(r, OP_SUBTRACT, x,
                          recipe_constant(r, DTYPE_F32, &(float){(float)type->bias}));
    x = recipe_binary(r, OP_MULTIPLY, group_values(d, false), x);
    return type->has_offset ? recipe_binary(r, OP_ADD, x, group_values(d, true)) : x;
}

bool quantised_tensor(const struct medium *medium, int64_t offset, const struct gguf_type *type,
                      const struct shape *shape, struct data *data, struct error *err)
{
    int64_t count = shape_count(shape), size = count / type->block * type->size;
    struct dequantiser d = {{medium->input->arena, err},
                            {{medium->name, DTYPE_F32, count / type->group, .read = read_groups},
                             *medium,
                             offset,
                             .type = type}};
    cut_blocks(&d, type, count);
    if (!stored_tensor(medium, offset, (struct element_format){.dtype = DTYPE_U8},
                       &(struct shape){1, {size}}, data, err) ||
        !(d.bytes = recipe_of(&d.r, data)) ||
        !recipe_apply(&d.r, dequantise(&d, type), medium->name, DTYPE_F32, shape, data))
        return false;
    data->stored_type = type->name;
    data->stored_size = size;
    return true;
}
