/* Sources for elements in a binary input, converted where they land. */
#include "io/stored.h"

#include "io/request.h"
#include "io/strided.h"
#include "scalar/half.h"

/* Conversions work on whole blocks in local arrays: a fixed count and no aliasing are what lets
 * the compiler vectorise them. */
enum { BLOCK_SIZE = 256 };

enum { FLOAT8_SIGN = 0x80, FLOAT8_MAGNITUDE = 0x7f, E4M3_SHIFT = 7, E5M2_SHIFT = 8 };

struct stored {
    struct source source;
    struct medium medium;
    int64_t offset;
    const struct layout *apart; /* NULL if the elements follow one another */
    bool zigzags;               /* they lie apart, and perhaps not in their order */
    struct storage storage;

    /* A pipe cannot go back, so the last element that it gave is kept. */
    int64_t last;
    char last_element[DTYPE_MAX_SIZE];
};

union block {
    uint8_t bytes[BLOCK_SIZE];
    uint16_t halves[BLOCK_SIZE / sizeof(uint16_t)];
    uint32_t words[BLOCK_SIZE / sizeof(uint32_t)];
    uint64_t doubles[BLOCK_SIZE / sizeof(uint64_t)];
};

/* `unit` is the size of the numbers whose bytes are reversed, or 1 for bools. */
static inline void convert_block(char *bytes, size_t size, size_t unit)
{
    union block block;
    memcpy(&block, bytes, size);
    memset(block.bytes + size, 0, BLOCK_SIZE - size);
    if (unit == sizeof(uint8_t))
        for (size_t i = 0; i < BLOCK_SIZE; i++)
            block.bytes[i] = block.bytes[i] != 0;
    else if (unit == sizeof(uint16_t))
        for (size_t i = 0; i < BLOCK_SIZE / sizeof(uint16_t); i++)
            block.halves[i] = __builtin_bswap16(block.halves[i]);
    else if (unit == sizeof(uint32_t))
        for (size_t i = 0; i < BLOCK_SIZE / sizeof(uint32_t); i++)
            block.words[i] = __builtin_bswap32(block.words[i]);
    else
        for (size_t i = 0; i < BLOCK_SIZE / sizeof(uint64_t); i++)
            block.doubles[i] = __builtin_bswap64(block.doubles[i]);
    memcpy(bytes, &block, size);
}

static void convert(char *bytes, size_t size, size_t unit)
{
    for (; size >= BLOCK_SIZE; bytes += BLOCK_SIZE, size -= BLOCK_SIZE)
        convert_block(bytes, BLOCK_SIZE, unit);
    convert_block(bytes, size, unit);
}

/* Both kinds are float16 with bits cut off. e4m3fn has a bias that is lower by 8, and no infinity:
 * its highest magnitude is NaN. */
static float float8_value(enum float8 kind, uint8_t code)
{
    if (kind == FLOAT8_E5M2)
        return f32_canonical(f16_to_f32((uint16_t)(code << E5M2_SHIFT)));
    if ((code & FLOAT8_MAGNITUDE) == FLOAT8_MAGNITUDE)
        return f32_from_bits(F32_QUIET_NAN);
    float magnitude = f16_to_f32((uint16_t)((code & FLOAT8_MAGNITUDE) << E4M3_SHIFT)) * 0x1p8F;
    return code & FLOAT8_SIGN ? -magnitude : magnitude;
}

/* Goes backward, so that no code is overwritten before it is read. */
static void widen_float8(char *bytes, size_t count, enum float8 kind)
{
    float values[UINT8_MAX + 1];
    for (int code = 0; code <= UINT8_MAX; code++)
        values[code] = float8_value(kind, (uint8_t)code);
    while (count-- > 0)
        memcpy(bytes + count * sizeof(float), &values[(uint8_t)bytes[count]], sizeof(float));
}

static bool needs_conversion(struct storage storage)
{
    bool foreign = storage.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return storage.float8 || storage.dtype == DTYPE_BOOL || (foreign && storage_size(storage) > 1);
}

static bool fetch(const struct stored *stored, int64_t first, int64_t count, void *buffer,
                  struct error *err)
{
    const struct medium *medium = &stored->medium;
    int64_t size = (int64_t)storage_size(stored->storage);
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
    struct storage storage = stored->storage;
    int64_t size = (int64_t)storage_size(storage);
    if (count == 0)
        return true;
    if (!fetch(stored, first, count, buffer, err))
        return false;
    if (storage.float8)
        widen_float8(buffer, (size_t)count, storage.float8);
    else if (needs_conversion(storage))
        convert(buffer, (size_t)(count * size), dtype_size(dtype_real(storage.dtype)));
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

static bool is_usable_in_place(const struct stored *stored)
{
    /* Both memory and mappings begin on a boundary that suits any dtype. */
    const struct input *input = stored->medium.input;
    int64_t offset = stored->offset + (input->backing == INPUT_FILE ? input->start : 0);
    return !stored->medium.member && !stored->apart && !needs_conversion(stored->storage) &&
           offset % (int64_t)dtype_size(stored->storage.dtype) == 0;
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
    struct storage storage = model.storage;
    bool packed = model.medium.member && model.medium.member->unpack && !model.zigzags;
    bool sequential = packed || input->backing == INPUT_PIPE;
    model.last = -1;
    model.source = (struct source){
        .name = model.medium.name,
        .dtype = storage.dtype,
        .count = shape_count(shape),
        .float8_name = storage.float8 ? request_type_name(storage.dtype, storage.float8) : NULL,
        .read = sequential ? read_forward : read_anywhere,
        .map = map,
        .sequential = sequential,
        .compressed = packed,
        .was_spooled = input->spooled,
        .spool = spool,
        .shared_readers = sequential ? model.medium.shared_readers : NULL,
    };
    if (input->backing == INPUT_MEMORY && is_usable_in_place(&model))
        model.source.memory = input->held.bytes + model.offset;
    struct stored *stored = arena_copy(input->arena, &model, sizeof model, err);
    if (!stored || !(shape = arena_copy(input->arena, shape, sizeof *shape, err)))
        return false;
    *data = (struct data){DATA_DENSE, data->key, .source = &stored->source, .shape = shape};
    return true;
}

bool stored_tensor(const struct medium *medium, int64_t offset, struct storage storage,
                   const struct shape *shape, struct data *data, struct error *err)
{
    struct stored model = {.medium = *medium, .offset = offset, .storage = storage};
    return make_tensor(model, shape, data, err);
}

bool stored_tensor_at(const struct medium *medium, const struct layout *layout, bool fortran_order,
                      struct storage storage, struct data *data, struct error *err)
{
    struct stored model = {.medium = *medium, .offset = layout->access.offset, .storage = storage};
    struct layout order = *layout;
    for (int axis = 0, rank = layout->shape.rank; fortran_order && axis < rank; axis++) {
        order.shape.extent[axis] = layout->shape.extent[rank - 1 - axis];
        order.access.stride[axis] = layout->access.stride[rank - 1 - axis];
    }
    if (shape_count(&layout->shape) > 1) {
        order = layout_merged(&order);
        if ((order.shape.rank > 1 || order.access.stride[0] != (int64_t)storage_size(storage)) &&
            !(model.apart = arena_copy(medium->input->arena, &order, sizeof order, err)))
            return false;
    }
    model.zigzags = model.apart && fortran_order && order.shape.rank > 1;
    if (!make_tensor(model, &layout->shape, data, err))
        return false;
    data->fortran_order = fortran_order && layout->shape.rank > 1;
    return true;
}
