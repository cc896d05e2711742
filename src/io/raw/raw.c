/* Reading and writing raw bytes. */
#include "io/raw/raw.h"

#include <inttypes.h>

#include "io/dump.h"
#include "io/stored.h"
#include "tensor/dtypes.h"

bool raw_recognise(const char *bytes, size_t size)
{
    /* Text may have names beyond ASCII, but then it has a byte-order mark or separators too. */
    static const char mark[] = "\xef\xbb\xbf";
    bool has_foreign = false;
    bool has_structure = size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' && (!byte || !strchr("\t\n\f\r\x1a", byte)))
            return true;
        has_foreign |= byte > '~';
        has_structure |= strchr("\n\r\t ,;[{", byte) != NULL;
    }
    return has_foreign && !has_structure;
}

/* The bytes that the request's shape needs, or 0 if only the input's size can tell. */
static int64_t size_asked(const struct input_request *request, struct element_format storage)
{
    int64_t bytes;
    if (!request->has_shape || !shape_bytes(&request->shape, storage.dtype, &bytes) ||
        bytes == INT64_MAX)
        return 0;
    return bytes;
}

bool raw_read(struct input *input, struct data *data, struct error *err)
{
    const struct input_request *request = &input->request;
    if (!request->has_dtype) {
        error_set(err, "%s: raw bytes state no dtype", input->name);
        return error_hint(err, "name it, and any shape, as in %s:f32:512x512", request->path);
    }
    struct element_format storage = {.dtype = request->dtype};
    const char *type = dtype_name(storage.dtype);
    int64_t element_size = (int64_t)dtype_size(storage.dtype), asked = size_asked(request, storage);
    if (input->backing == INPUT_PIPE && asked > SHORT_PIPE_SIZE)
        input->promise = (struct promise){.size = asked, .maker = "the shape"};
    else if (!input_spool(input, SHORT_PIPE_SIZE, err))
        return false;
    int64_t size = input->backing == INPUT_PIPE ? asked : input->size;
    if (asked > 0 && size != asked)
        return error_set(err, "%s: it has %" PRId64 " bytes, but %s of shape %s needs %" PRId64,
                         input->name, size, type, shape_text(&request->shape).text, asked);
    if (size % element_size != 0)
        return error_set(err,
                         "%s: its %" PRId64 " bytes are not a whole number of %s elements, "
                         "which have %" PRId64,
                         input->name, size, type, element_size);
    return stored_tensor(&(struct medium){.name = input->name, .input = input}, 0, storage,
                         &(struct shape){1, {size / element_size}}, data, err);
}

bool raw_begin(struct output *output, enum dtype dtype, const struct shape *shape,
               struct sink **sink, struct error *err)
{
    return dump_begin(output, "", 0, dtype, shape, sink, err);
}
