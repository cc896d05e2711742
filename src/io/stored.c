/* Sources for elements in a binary input, converted where they land. */
#include "io/stored.h"

#include "scalar/half.h"

/* Conversions work on whole blocks in local arrays: a fixed count and no aliasing are what lets
 * the compiler vectorise them. */
enum { BLOCK_SIZE = 256 };

enum { FLOAT8_SIGN = 0x80, FLOAT8_MAGNITUDE = 0x7f, E4M3_SHIFT = 7, E5M2_SHIFT = 8 };

struct stored {
    struct source source;
    struct input *input;
    int64_t offset;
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

static bool read_anywhere(struct source *source, int64_t first, int64_t count, void *buffer,
                          struct error *err)
{
    struct stored *stored = (struct stored *)source;
    struct storage storage = stored->storage;
    int64_t size = (int64_t)storage_size(storage);
    if (count == 0)
        return true;
    if (!input_read(stored->input, stored->offset + first * size, buffer, (size_t)(count * size),
                    err))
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
    const struct input *input = stored->input;
    int64_t offset = stored->offset + (input->backing == INPUT_FILE ? input->start : 0);
    return !needs_conversion(stored->storage) &&
           offset % (int64_t)dtype_size(stored->storage.dtype) == 0;
}

static const void *map(struct source *source)
{
    struct stored *stored = (struct stored *)source;
    const char *bytes = is_usable_in_place(stored) ? input_map(stored->input) : NULL;
    return bytes ? bytes + stored->offset : NULL;
}

static bool spool(struct source *source, struct error *err)
{
    if (!input_spool(((struct stored *)source)->input, 0, err))
        return false;
    source->sequential = false;
    source->read = read_anywhere;
    return true;
}

struct source *stored_source(struct input *input, int64_t offset, struct storage storage,
                             int64_t count, struct error *err)
{
    struct stored *stored = arena_alloc(input->arena, 1, sizeof *stored, err);
    if (!stored)
        return NULL;
    bool sequential = input->backing == INPUT_PIPE;
    *stored = (struct stored){
        .source = {.name = input->name,
                   .dtype = storage.dtype,
                   .count = count,
                   .read = sequential ? read_forward : read_anywhere,
                   .map = map,
                   .sequential = sequential,
                   .was_spooled = input->spooled,
                   .spool = spool},
        .input = input,
        .offset = offset,
        .storage = storage,
        .last = -1,
    };
    if (input->backing == INPUT_MEMORY && is_usable_in_place(stored))
        stored->source.memory = input->held.bytes + offset;
    return &stored->source;
}
