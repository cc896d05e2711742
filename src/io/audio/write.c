/* Writing WAV, or past 4 GB RF64: a header and the samples. libsndfile would need to seek. */
#include <limits.h>
#include <stdlib.h>

#include "io/audio/audio.h"
#include "io/bundle.h"
#include "io/tree.h"
#include "tensor/dtypes.h"

enum {
    FORMAT_PCM = 1,
    FORMAT_FLOAT = 3,
    PCM_FORMAT_SIZE = 16, /* any other adds the size of an extension, and a chunk with the frames */
    SIZES_SIZE = 28,      /* of RF64's chunk of sizes */
    CHUNK_HEADER_SIZE = 8,
    HEADER_ROOM = 128,
    CHANNELS_MAX = 1024
};

static char *put(char *at, int64_t value, size_t size)
{
    return mempcpy(at, &value, size);
}

static char *put_chunk(char *at, const char *name, int64_t value)
{
    return put(stpcpy(at, name), value < UINT32_MAX ? value : UINT32_MAX, sizeof(uint32_t));
}

/* `header_size` is what this returns. */
static size_t make_header(const struct result *tensor, int64_t rate, size_t header_size,
                          char *header)
{
    int64_t size = dump_size(tensor), frames = tensor->shape.extent[0],
            channels = tensor->shape.rank > 1 ? tensor->shape.extent[1] : 1;
    int64_t sample_size = (int64_t)dtype_size(tensor->dtype),
            rest = (int64_t)header_size - CHUNK_HEADER_SIZE + size + size % 2;
    bool is_wide = size > UINT32_MAX - HEADER_ROOM, is_float = dtype_is_float(tensor->dtype);
    char *at =
        stpcpy(put_chunk(header, is_wide ? "RF64" : "RIFF", is_wide ? UINT32_MAX : rest), "WAVE");
    if (is_wide) {
        at = put(put(put_chunk(at, "ds64", SIZES_SIZE), rest, sizeof rest), size, sizeof size);
        at = put(put(at, frames, sizeof frames), 0, sizeof(uint32_t));
    }
    at = put_chunk(at, "fmt ", PCM_FORMAT_SIZE + is_float * (int64_t)sizeof(uint16_t));
    at = put(put(at, is_float ? FORMAT_FLOAT : FORMAT_PCM, sizeof(uint16_t)), channels,
             sizeof(uint16_t));
    at = put(put(at, rate, sizeof(uint32_t)), rate * channels * sample_size, sizeof(uint32_t));
    at = put(put(at, channels * sample_size, sizeof(uint16_t)), sample_size * CHAR_BIT,
             sizeof(uint16_t));
    if (is_float)
        at = put_chunk(put_chunk(put(at, 0, sizeof(uint16_t)), "fact", sizeof(uint32_t)), "",
                       frames);
    return (size_t)(put_chunk(at, "data", is_wide ? UINT32_MAX : size) - header);
}

static bool take_rate(const struct output *output, const struct writing *writing, int64_t *rate,
                      struct error *err)
{
    const struct metadata_entry *entry = tree_find_note(writing->metadata, AUDIO_RATE);
    if (!entry)
        return error_set(err, "%s: WAV needs the rate of its frames, and no input states one",
                         output->name) ||
               error_hint(err, "give it, as in --meta " AUDIO_RATE "=44100");
    char *end;
    const char *text = writing->spell(writing->arena, entry, err);
    if (!text)
        return false;
    double number = strtod(text, &end);
    *rate = !*end && number >= 1 && number <= INT32_MAX ? (int64_t)number : 0;
    return (*rate > 0 && (double)*rate == number) ||
           error_set(
               err, "%s: the " AUDIO_RATE " must be a whole number from 1 to 2^31 - 1, not '%.40s'",
               output->name, text);
}

static bool check_samples(const char *name, const struct result *tensor, struct error *err)
{
    enum dtype dtype = tensor->dtype;
    const struct shape *shape = &tensor->shape;
    if (format_path_ends_in(name, ".flac"))
        return error_set(err, "%s: FLAC is not written", name) ||
               error_hint(err, "end the path in .wav");
    if (tensor->kind != RESULT_TENSOR)
        return error_set(err, "%s: WAV holds one dense tensor, and the result is none", name);
    if (shape->rank < 1 || shape->rank > 2 ||
        (shape->rank == 2 && (shape->extent[1] < 1 || shape->extent[1] > CHANNELS_MAX)))
        return error_set(err,
                         "%s: WAV holds the shape (frames) or (frames, channels), with up to %d "
                         "channels, not %s",
                         name, CHANNELS_MAX, shape_text(shape).text);
    return dtype == DTYPE_U8 || dtype == DTYPE_I16 || dtype == DTYPE_I32 || dtype == DTYPE_F32 ||
           dtype == DTYPE_F64 ||
           error_set(err, "%s: WAV holds uint8, int16, int32, float32 or float64, not %s", name,
                     dtype_name(dtype)) ||
           error_hint(err, "cast it, as in i16(x) or f32(x)");
}

bool audio_write(struct output *output, const struct result *result, const struct writing *writing,
                 struct error *err)
{
    char header[HEADER_ROOM];
    int64_t rate = 0, size = 0;
    if (!check_samples(output->name, result, err) || !take_rate(output, writing, &rate, err) ||
        !bundle_count(output, result, &size, err))
        return false;
    size_t header_size = make_header(result, rate, make_header(result, rate, 0, header), header);
    return output_allocate(output, (int64_t)header_size + size, err) &&
           output_write(output, header, header_size, err) &&
           dump_tensor(output, result, writing->producer, err) &&
           output_write(output, "", (size_t)(size % 2), err);
}
