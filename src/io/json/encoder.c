/* The JSON text of a tensor. */
#include "io/json/encoder.h"

#include "base/sizes.h"
#include "io/json/element.h"
#include "io/output.h"

/* Up to this many elements in memory are not worth the threads. */
enum { DIRECT_COUNT = 4096 };

struct encoder {
    struct sink sink;
    struct output *output;
    enum dtype dtype;
    bool strict, lines;

    /* Of the arrays that are written. If `hollow`, each element is an array of nothing. */
    int rank;
    const int64_t *extent;
    int64_t count;
    bool hollow;
};

static char *repeat(char *at, char c, int count)
{
    while (count-- > 0)
        *at++ = c;
    return at;
}

static char *encode_element(char *at, const struct encoder *encoder, const char *elements,
                            int64_t index)
{
    if (encoder->hollow)
        return stpcpy(at, "[]");
    return json_element_write(at, encoder->dtype, elements + index * dtype_size(encoder->dtype),
                              encoder->strict);
}

static size_t encode(const struct sink *sink, int64_t first, int64_t count, const void *elements,
                     char *bytes)
{
    const struct encoder encoder = *(const struct encoder *)sink;
    int bracketed = encoder.rank - encoder.lines;
    int64_t left[RANK_MAX], rest = first;
    for (int axis = encoder.rank; axis-- > 0; rest /= encoder.extent[axis])
        left[axis] = encoder.extent[axis] - rest % encoder.extent[axis];

    char *at = repeat(bytes, '[', first == 0 && count > 0 ? bracketed : 0);
    for (int64_t i = 0; i < count; i++) {
        at = encode_element(at, &encoder, elements, i);
        int closed = 0;
        for (int axis = encoder.rank - 1; closed < bracketed && --left[axis] == 0; axis--) {
            left[axis] = encoder.extent[axis];
            closed++;
        }
        bool is_last = first + i + 1 == encoder.count;
        at = repeat(at, ']', closed);
        if (encoder.lines && closed == bracketed)
            *at++ = '\n';
        else if (!is_last)
            *at++ = ',';
        at = repeat(at, '[', is_last ? 0 : closed);
    }
    return (size_t)(at - bytes);
}

static size_t room_for_element(const struct encoder *encoder)
{
    size_t brackets = 3 * (size_t)encoder->rank + sizeof ",";
    return brackets + json_element_room(encoder->dtype);
}

static bool append(struct sink *sink, int64_t first, const void *bytes, size_t size,
                   struct error *err)
{
    (void)first;
    return output_write(((struct encoder *)sink)->output, bytes, size, err);
}

/* Many elements only if they are hollow, and then there is nothing to step through. */
static bool encode_directly(struct encoder *encoder, const void *elements, struct error *err)
{
    for (int64_t first = 0, count; first < encoder->count; first += count) {
        count = size_min(DIRECT_COUNT, encoder->count - first);
        char *room = output_room(encoder->output, (size_t)count * encoder->sink.encoded_size, err);
        if (!room)
            return false;
        output_advance(encoder->output, encode(&encoder->sink, first, count, elements, room));
    }
    return true;
}

bool json_write_tensor(struct output *output, const struct result *tensor, enum json_layout layout,
                       const struct writing *writing, struct error *err)
{
    int64_t count = shape_count(&tensor->shape);
    struct encoder encoder = {
        .sink = {.name = output->name, .ordered = true, .encode = encode, .write = append},
        .output = output,
        .dtype = tensor->dtype,
        .strict = writing->strict_json,
        .lines = layout == JSON_LINES,
        .rank = layout == JSON_FLAT ? 1 : tensor->shape.rank,
        .extent = layout == JSON_FLAT ? &count : tensor->shape.extent,
        .count = count,
        .hollow = count == 0,
    };
    if (encoder.hollow) {
        encoder.count = 1;
        for (encoder.rank = 0; encoder.extent[encoder.rank] > 0; encoder.rank++)
            encoder.count *= encoder.extent[encoder.rank];
        if (encoder.lines && encoder.rank == 0)
            return true;
    }
    encoder.sink.encoded_size = room_for_element(&encoder);
    if (encoder.hollow || (tensor->elements && count <= DIRECT_COUNT))
        return encode_directly(&encoder, tensor->elements, err);
    return producer_pour(writing->producer, tensor, &encoder.sink, err);
}
