/* The samples of WAV are read in place. The library decodes those of FLAC and of 24 bits, in
 * chunks. */
#include <inttypes.h>
#include <limits.h>
#include <sndfile.h>

#include "base/sizes.h"
#include "io/audio/audio.h"
#include "io/audio/libsndfile/calls.h"
#include "io/chunks/chunks.h"
#include "io/cursor.h"
#include "io/plugin.h"
#include "io/stored.h"
#include "io/stream.h"
#include "io/tree.h"
#include "io/watchdog.h"

enum {
    CHUNK_SAMPLES = 256 << 10,
    RF64_SIZE_AT = 28,

    /* A writer to a pipe cannot know the size, and states one near 2^31 or 2^32. */
    UNKNOWN_SIZE_MIN = 0x7ffff000,
    UNKNOWN_SIZE_SPAN = 0x1001
};

struct audio {
    struct chunks chunks;
    struct input_stream stream;
    SNDFILE *handle;
    SF_INFO info;
    int64_t next; /* frame */
};

static sf_count_t size_of(void *stream)
{
    return ((struct input_stream *)stream)->input->size;
}

static sf_count_t seek(sf_count_t offset, int whence, void *stream)
{
    return stream_seek(stream, offset, whence);
}

static sf_count_t read_bytes(void *bytes, sf_count_t size, void *stream)
{
    return stream_read(stream, bytes, size);
}

static sf_count_t tell(void *stream)
{
    return ((struct input_stream *)stream)->at;
}

static void release(void *object)
{
    struct audio *audio = object;
    if (audio->handle)
        sf_close(audio->handle);
}

static bool refuse_encoding(const struct input *input, struct error *err)
{
    return error_set(err,
                     "%s: its samples are compressed or too wide: WAV is read as floats, or as PCM "
                     "of up to 32 bits",
                     input->name);
}

static bool fail(const struct audio *audio, struct error *err)
{
    if (!audio->handle && strstr(sf_strerror(NULL), "unimplemented"))
        return refuse_encoding(audio->stream.input, err);
    return stream_fail(&audio->stream,
                       !audio->handle || sf_error(audio->handle)
                           ? sf_strerror(audio->handle)
                           : "it has fewer frames than it states",
                       err);
}

/* The library gives every sample left-justified in 32 bits. Those of one byte are unsigned in WAV.
 */
static void narrow(const int32_t *samples, int64_t count, int64_t size, char *bytes)
{
    for (int64_t i = 0; i < count; i++) {
        uint32_t top = (uint32_t)samples[i] >> (sizeof *samples - (size_t)size) * CHAR_BIT;
        if (size == sizeof(uint8_t))
            bytes[i] = (char)(top ^ (uint8_t)INT8_MIN);
        else if (size == sizeof(uint16_t))
            memcpy(bytes + i * size, &(uint16_t){(uint16_t)top}, sizeof(uint16_t));
        else
            memcpy(bytes + i * size, &top, sizeof top);
    }
}

static bool fetch(struct chunks *chunks, const int64_t *index, char *bytes, struct error *err)
{
    struct audio *audio = (struct audio *)chunks;
    struct budget *budget = chunks->input->arena->budget;
    int64_t first = index[0] * chunks->chunk.extent[0],
            frames = size_min(chunks->chunk.extent[0], audio->info.frames - first);
    int32_t *samples =
        budget_alloc(budget, (size_t)(frames * audio->info.channels) * sizeof *samples, err);
    if (!samples)
        return false;
    plugin_enter(chunks->name);
    bool is_read =
        ((audio->next == first || sf_seek(audio->handle, first, SEEK_SET) == first) &&
         sf_readf_int(audio->handle, samples, frames) == frames && !sf_error(audio->handle)) ||
        fail(audio, err);
    audio->next = is_read ? first + frames : -1;
    plugin_leave();
    if (is_read)
        narrow(samples, frames * audio->info.channels, chunks->element_size, bytes);
    budget_free(budget, samples);
    return is_read;
}

/* The library takes a file that is cut short for one with fewer frames. */
static bool check_wav_size(const struct audio *audio, int64_t start, bool big_endian,
                           struct error *err)
{
    struct input *input = audio->stream.input;
    bool is_wide = (audio->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64;
    struct cursor cursor = {{input->name, .input = input},
                            "the header",
                            is_wide ? RF64_SIZE_AT : start - (int64_t)sizeof(uint32_t),
                            .end = input->size};
    uint64_t size;
    if (cursor.at < 0)
        return fail(audio, err);
    if (!(big_endian ? cursor_big : cursor_little)(
            &cursor, is_wide ? sizeof size : sizeof(uint32_t), &size, err))
        return false;
    return size <= (uint64_t)(input->size - start) ||
           (!is_wide && (size == UINT32_MAX || size - UNKNOWN_SIZE_MIN < UNKNOWN_SIZE_SPAN)) ||
           error_set(err,
                     "%s: truncated: the header promises %" PRIu64 " bytes of samples, %" PRId64
                     " follow",
                     input->name, size, input->size - start);
}

static enum dtype dtype_of(int encoding)
{
    static const enum dtype dtypes[] = {DTYPE_COUNT,
                                        [SF_FORMAT_PCM_S8] = DTYPE_U8,
                                        [SF_FORMAT_PCM_16] = DTYPE_I16,
                                        [SF_FORMAT_PCM_24] = DTYPE_I32,
                                        [SF_FORMAT_PCM_32] = DTYPE_I32,
                                        [SF_FORMAT_PCM_U8] = DTYPE_U8,
                                        [SF_FORMAT_FLOAT] = DTYPE_F32,
                                        [SF_FORMAT_DOUBLE] = DTYPE_F64};
    return (size_t)encoding < COUNT_OF(dtypes) ? dtypes[encoding] : DTYPE_COUNT;
}

static bool describe(struct audio *audio, struct data *data, struct error *err)
{
    struct input *input = audio->stream.input;
    const SF_INFO *info = &audio->info;
    int encoding = info->format & SF_FORMAT_SUBMASK;
    struct element_format storage = {.dtype = dtype_of(encoding)};
    struct shape shape = {1 + (info->channels > 1), {info->frames, info->channels}};
    struct medium medium = {input->name, .input = input};
    int64_t size;
    if (storage.dtype == DTYPE_COUNT)
        return refuse_encoding(input, err);
    if (info->frames == SF_COUNT_MAX)
        return error_set(
            err, "%s: it does not state its length, as happens when FLAC is written to a pipe",
            input->name);
    if (!stored_size(input->name, &shape, (int64_t)dtype_size(storage.dtype), &size, err))
        return false;
    if ((info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC) {
        bool big_endian = sf_command(audio->handle, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
        if (sf_seek(audio->handle, 0, SEEK_SET) != 0)
            return fail(audio, err);
        int64_t start = audio->stream.at;
        if (!check_wav_size(audio, start, big_endian, err))
            return false;
        if (encoding != SF_FORMAT_PCM_24)
            return (size <= input->size - start || fail(audio, err)) &&
                   stored_tensor(&medium, start,
                                 (struct element_format){storage.dtype, .big_endian = big_endian},
                                 &shape, data, err);
    }
    audio->chunks = (struct chunks){
        .name = input->name,
        input,
        shape,
        {shape.rank, {size_clamp(info->frames, 1, CHUNK_SAMPLES / info->channels), info->channels}},
        (int64_t)dtype_size(storage.dtype),
        fetch};
    return chunks_open(&audio->chunks, &medium, err) &&
           stored_tensor(&medium, 0, storage, &shape, data, err);
}

static bool note_facts(const struct audio *audio, struct data *data, struct error *err)
{
    static const char *const keys[] = {
        [SF_STR_TITLE] = "title",       [SF_STR_COPYRIGHT] = "copyright",
        [SF_STR_SOFTWARE] = "software", [SF_STR_ARTIST] = "artist",
        [SF_STR_COMMENT] = "comment",   [SF_STR_DATE] = "date",
        [SF_STR_ALBUM] = "album"};
    struct input *input = audio->stream.input;
    struct metadata *metadata = arena_alloc(input->arena, 1, sizeof *metadata, err);
    struct data value = {0};
    if (!(data->metadata = metadata) ||
        !tree_number(input->arena, input->name, DTYPE_I64, &(int64_t){audio->info.samplerate},
                     &value, err) ||
        !tree_note(input->arena, metadata, AUDIO_RATE, &value, err))
        return false;
    for (size_t i = SF_STR_FIRST; i < COUNT_OF(keys); i++) {
        const char *text = sf_get_string(audio->handle, (int)i);
        if (text && !(tree_string(input->arena, input->name, text, strlen(text), &value, err) &&
                      tree_note(input->arena, metadata, keys[i], &value, err)))
            return false;
    }
    return true;
}

static bool read_file(struct input *input, struct data *data, struct error *err)
{
    static SF_VIRTUAL_IO callbacks = {size_of, seek, read_bytes, NULL, tell};
    struct audio *audio = arena_alloc(input->arena, 1, sizeof *audio, err);
    if (!audio || !arena_defer(input->arena, release, audio, err))
        return false;
    audio->stream.input = input;
    plugin_enter(input->name);
    watchdog_mark();
    audio->handle = sf_open_virtual(&callbacks, SFM_READ, &audio->info, &audio->stream);
    bool is_read = (audio->handle || fail(audio, err)) && describe(audio, data, err) &&
                   note_facts(audio, data, err);
    plugin_leave();
    return is_read;
}

static const struct sndfile_calls calls = {read_file};
PLUGIN_EXPORT(calls);
