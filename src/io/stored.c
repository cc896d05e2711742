/* Sources for elements in a binary input, converted where they land. */
#include "io/stored.h"

#include "io/convert.h"
#include "io/request.h"
#include "io/strided.h"

struct stored {
    struct source source;
    struct medium medium;
    int64_t offset;
    const struct layout *apart; /* NULL if the elements follow one another */
    bool zigzags;               /* they lie apart, and perhaps not in their order */
    struct element_format storage;

    /* A pipe cannot go back, so the last element that it gave is kept. */
    int64_t last;
    char last_element[DTYPE_MAX_SIZE];
    uint8_t last_pair; /* and of packed elements, the byte that has it */
};

/* Unpacks in place, backward so that no byte is overwritten before it is read. */
static bool fetch_packed(struct stored *stored, int64_t first, int64_t count, uint8_t *codes,
                         struct error *err)
{
    bool is_forward = stored->source.sequential;
    int64_t odd = first % 2, size = (first + count + 1) / 2 - first / 2;
    int64_t known = is_forward && odd && stored->last == first - 1;
    if (known)
        codes[0] = stored->last_pair;
    if (size > known && !medium_read(&stored->medium, stored->offset + first / 2 + known,
                                     codes + known, (size_t)(size - known), err))
        return false;
    if (is_forward)
        stored->last_pair = codes[size - 1];
    for (int64_t i = count; i-- > 0;)
        codes[i] = codes[(i + odd) / 2] >> (i + odd) % 2 * NIBBLE_BITS & NIBBLE_MASK;
    return true;
}

/* A byte with more than one float4 in it would lose the other. */
static bool check_nibbles(const struct stored *stored, const uint8_t *codes, int64_t count,
                          struct error *err)
{
    uint8_t all = 0;
    for (int64_t i = 0; i < count; i++)
        all |= codes[i];
    return all <= NIBBLE_MASK ||
           error_set(err, "%s: a byte is above 15, but float4_e2m1fn is read one to a byte here",
                     stored->medium.name) ||
           error_hint(err, "for packed pairs, read it as u8, and take x & 15 and x >> 4 apart");
}

static bool fetch(const struct stored *stored, int64_t first, int64_t count, void *buffer,
                  struct error *err)
{
    const struct medium *medium = &stored->medium;
    int64_t size = (int64_t)dtype_size(stored->storage.dtype);
    if (!stored->apart)
        return medium_read(medium, stored->offset + first * size, buffer, (size_t)(count * size),
                           err);
    struct member *member = medium->member;
    if (stored->zigzags && member && member->unpack) {
        if (!member->unpack(member, err))
            return false;
    } else if (stored->zigzags) {
        input_map(medium->input); /* for the short reads */
    }
    return strided_read(medium, stored->apart, size, first, count, buffer, err);
}

static bool read_anywhere(struct source *source, int64_t first, int64_t count, void *buffer,
                          struct error *err)
{
    struct stored *stored = (struct stored *)source;
    if (count == 0)
        return true;
    if (stored->storage.is_packed)
        return fetch_packed(stored, first, count, buffer, err);
    if (!fetch(stored, first, count, buffer, err) ||
        (source->dtype == DTYPE_E2M1 && !check_nibbles(stored, buffer, count, err)))
        return false;
    convert_elements(stored->storage, buffer, (size_t)count);
    return true;
}

static bool read_forward(struct source *source, int64_t first, int64_t count, void *buffer,
                         struct error *err)
{
    struct stored *stored = (struct stored *)source;
    size_t size = dtype_size(source->dtype);
    if (count == 0)
        return true;
    int64_t repeated = first == stored->last;
    if (repeated)
        memcpy(buffer, stored->last_element, size);
    if (!read_anywhere(source, first + repeated, count - repeated, (char *)buffer + repeated * size,
                       err))
        return false;
    stored->last = first + count - 1;
    memcpy(stored->last_element, (char *)buffer + (count - 1) * size, size);
    return true;
}

/* Whether the input has the elements as the executors want them, though perhaps unchecked. */
static bool lies_ready(const struct stored *stored)
{
    /* Both memory and mappings begin on a boundary that suits any dtype. */
    const struct input *input = stored->medium.input;
    const struct member *member = stored->medium.member;
    int64_t offset = stored->offset + (member ? member->start : 0) +
                     (input->backing == INPUT_FILE ? input->start : 0);
    return (!member || member->admit) && !stored->apart && !convert_is_needed(stored->storage) &&
           stored->storage.dtype != DTYPE_E2M1 &&
           offset % (int64_t)dtype_size(stored->storage.dtype) == 0;
}

static bool is_usable_in_place(const struct stored *stored)
{
    return !stored->medium.member && lies_ready(stored);
}

static bool lend(struct source *source, int64_t first, int64_t count, struct loan *loan,
                 const void **elements, struct error *err)
{
    const struct stored *stored = (struct stored *)source;
    struct member *member = stored->medium.member;
    int64_t offset = stored->offset + first * (int64_t)dtype_size(source->dtype);
    size_t size = (size_t)count * dtype_size(source->dtype);
    *elements = input_lend(stored->medium.input, offset + (member ? member->start : 0), size, loan);
    return !*elements || !member || member->admit(member, offset, *elements, size, err);
}

/* The input is mapped in any case, because that spares short reads their system calls. */
static const void *map(struct source *source)
{
    struct stored *stored = (struct stored *)source;
    const char *bytes = input_map(stored->medium.input);
    return bytes && is_usable_in_place(stored) ? bytes + stored->offset : NULL;
}

static bool spool(struct source *source, struct error *err)
{
    const struct medium *medium = &((struct stored *)source)->medium;
    if (medium->member ? !medium->member->unpack(medium->member, err)
                       : !input_spool(medium->input, 0, err))
        return false;
    source->sequential = false;
    source->read = read_anywhere;
    return true;
}

static bool make_tensor(struct stored model, const struct shape *shape, struct data *data,
                        struct error *err)
{
    struct input *input = model.medium.input;
    struct element_format storage = model.storage;
    bool packed = model.medium.member && model.medium.member->unpack && !model.zigzags;
    bool sequential = packed || input->backing == INPUT_PIPE;
    model.last = -1;
    model.source = (struct source){
        .name = model.medium.name,
        .dtype = storage.dtype,
        .count = shape_count(shape),
        .read = sequential ? read_forward : read_anywhere,
        .lend = !sequential && lies_ready(&model) ? lend : NULL,
        .map = map,
        .sequential = sequential,
        .compressed = packed,
        .was_spooled = input->copy.is_open,
        .spool = spool,
        .shared_readers = sequential ? model.medium.shared_readers : NULL,
    };
    if (input->backing == INPUT_MEMORY && is_usable_in_place(&model))
        model.source.memory = input->held.bytes + model.offset;
    struct stored *stored = arena_copy(input->arena, &model, sizeof model, err);
    if (!stored || !(shape = arena_copy(input->arena, shape, sizeof *shape, err)))
        return false;
    *data = (struct data){DATA_DENSE,     data->key,         .source = &stored->source,
                          .shape = shape, .is_binary = true, .is_packed = storage.is_packed};
    return true;
}

bool stored_tensor(const struct medium *medium, int64_t offset, struct element_format storage,
                   const struct shape *shape, struct data *data, struct error *err)
{
    struct stored model = {.medium = *medium, .offset = offset, .storage = storage};
    return make_tensor(model, shape, data, err);
}

bool stored_tensor_at(const struct medium *medium, const struct layout *layout, bool fortran_order,
                      struct element_format storage, struct data *data, struct error *err)
{
    struct stored model = {.medium = *medium, .offset = layout->access.offset, .storage = storage};
    struct layout order = *layout;
    for (int axis = 0, rank = layout->shape.rank; fortran_order && axis < rank; axis++) {
        order.shape.extent[axis] = layout->shape.extent[rank - 1 - axis];
        order.access.stride[axis] = layout->access.stride[rank - 1 - axis];
    }
    if (shape_count(&layout->shape) > 1) {
        order = layout_merged(&order);
        if ((order.shape.rank > 1 ||
             order.access.stride[0] != (int64_t)dtype_size(storage.dtype)) &&
            !(model.apart = arena_copy(medium->input->arena, &order, sizeof order, err)))
            return false;
    }
    model.zigzags = model.apart && fortran_order && order.shape.rank > 1;
    if (!make_tensor(model, &layout->shape, data, err))
        return false;
    data->fortran_order = fortran_order && layout->shape.rank > 1;
    return true;
}

bool stored_size(const char *name, const struct shape *shape, int64_t element_size, int64_t *size,
                 struct error *err)
{
    return (shape_bytes(shape, DTYPE_C128, size) &&
            !__builtin_mul_overflow(shape_count(shape), element_size, size)) ||
           error_set(err, "%s: the shape in the header is too large", name);
}

bool stored_add_axis(const char *name, struct shape *shape, uint64_t extent, struct error *err)
{
    if (shape->rank == RANK_MAX)
        return error_set(err, "%s: the rank is over the limit of %d", name, RANK_MAX);
    shape->extent[shape->rank++] = extent > INT64_MAX ? INT64_MAX : (int64_t)extent;
    return stored_size(name, shape, 1, &(int64_t){0}, err);
}
