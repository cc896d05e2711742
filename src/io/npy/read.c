/* Reading .npy: finding each array of an input, and checking that the input holds it. */
#include <inttypes.h>

#include "io/npy/header.h"
#include "io/npy/npy.h"

enum {
    MAGIC_SIZE = sizeof NPY_MAGIC - 1,
    LENGTH_OFFSET = MAGIC_SIZE + 2,
    PREFIX_MAX = LENGTH_OFFSET + sizeof(uint32_t),
    VERSION_MAX = 3,
    HEADER_LIMIT = 1 << 20,
    SHORT_PIPE_SIZE = 4 << 20 /* an array up to this size may be followed by others in a pipe */
};

struct array {
    struct npy_header header;
    int64_t offset, size; /* of its elements */
};

static bool fail_in_header(const struct input *input, struct error *err)
{
    return error_set(err, "%s: truncated: it ends at byte %" PRId64 ", inside an .npy header",
                     input->name, input->size);
}

/* Moves `offset` from the magic string to the dictionary, and gives the length of that. */
static bool read_prefix(struct input *input, int64_t *offset, size_t *length, struct error *err)
{
    unsigned char prefix[PREFIX_MAX];
    size_t got;
    if (!input_peek(input, *offset, prefix, sizeof prefix, &got, err))
        return false;
    if (memcmp(prefix, NPY_MAGIC, got < MAGIC_SIZE ? got : MAGIC_SIZE) != 0) {
        if (*offset == 0)
            return error_set(err, "%s: not an .npy file: it does not begin with \\x93NUMPY",
                             input->name);
        return error_set(err, "%s: %" PRId64 " trailing bytes follow the array, at byte %" PRId64,
                         input->name, input->size - *offset, *offset);
    }
    if (got < sizeof prefix)
        return fail_in_header(input, err);
    int major = prefix[MAGIC_SIZE], minor = prefix[MAGIC_SIZE + 1];
    if (major < 1 || major > VERSION_MAX || minor != 0)
        return error_set(err, "%s: unknown .npy version %d.%d", input->name, major, minor);
    size_t end = major == 1 ? LENGTH_OFFSET + sizeof(uint16_t) : PREFIX_MAX;
    *length = 0;
    for (size_t i = end; i-- > LENGTH_OFFSET;)
        *length = *length << 8 | prefix[i];
    *offset += (int64_t)end;
    return *length <= HEADER_LIMIT ||
           error_set(err, "%s: the .npy header claims %zu bytes, over the limit of 1 MiB",
                     input->name, *length);
}

static bool read_header(struct input *input, int64_t offset, struct array *array, struct error *err)
{
    size_t length, got;
    if (!read_prefix(input, &offset, &length, err))
        return false;
    if (input->backing != INPUT_PIPE && (int64_t)length > input->size - offset)
        return fail_in_header(input, err);
    char *text = budget_alloc(input->arena->budget, length + 1, err);
    if (!text)
        return false;
    text[length] = '\0';
    bool ok = input_peek(input, offset, text, length, &got, err) &&
              (got == length || fail_in_header(input, err)) &&
              npy_header_parse(input, offset, text, length, &array->header, err);
    budget_free(input->arena->budget, text);
    if (!ok)
        return false;

    const struct npy_header *header = &array->header;
    int64_t bytes;
    array->offset = offset + (int64_t)length;
    if (!shape_bytes(&header->shape, header->storage.dtype, &bytes) ||
        bytes >= INT64_MAX - array->offset)
        return error_set(err, "%s: the shape in the header is too large", input->name);
    array->size = shape_count(&header->shape) * (int64_t)storage_size(header->storage);
    return true;
}

static bool make_tensor(struct input *input, const struct array *array, struct data *data,
                        struct error *err)
{
    const struct npy_header *header = &array->header;
    if (input->backing != INPUT_PIPE && array->size > input->size - array->offset)
        return error_set(
            err, "%s: truncated: the header promises %" PRId64 " bytes of data, %" PRId64 " follow",
            input->name, array->size, input->size - array->offset);
    struct shape *shape = arena_copy(input->arena, &header->shape, sizeof *shape, err);
    if (!shape)
        return false;
    *data = (struct data){
        .kind = DATA_DENSE,
        .source = stored_source(input, array->offset, header->storage, shape_count(shape), err),
        .shape = shape,
        .fortran_order = header->fortran_order && shape->rank > 1,
    };
    return data->source != NULL;
}

/* `array` is the first. */
static bool read_list(struct input *input, struct array *array, struct data *data,
                      struct error *err)
{
    struct data list = {.kind = DATA_LIST};
    for (;;) {
        list.items = arena_grow(input->arena, list.items, list.count, sizeof *list.items, err);
        if (!list.items || !make_tensor(input, array, &list.items[list.count++], err))
            return false;
        int64_t end = array->offset + array->size;
        if (end == input->size)
            break;
        if (!read_header(input, end, array, err))
            return false;
    }
    *data = list;
    return true;
}

bool npy_read(struct input *input, struct data *data, struct error *err)
{
    struct array array;
    if (!read_header(input, 0, &array, err))
        return false;
    int64_t end = array.offset + array.size;
    if (input->backing == INPUT_PIPE && array.size > SHORT_PIPE_SIZE && !input->request.may_be_list)
        input->promised = end;
    else if (!input_spool(input, (size_t)array.offset + SHORT_PIPE_SIZE, err))
        return false;
    if (input->backing != INPUT_PIPE && end < input->size)
        return read_list(input, &array, data, err);
    return make_tensor(input, &array, data, err);
}
