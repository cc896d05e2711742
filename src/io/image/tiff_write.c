/* Writing TIFF without compression: all the pixels, and after them a directory for each page.
 * libtiff would need to seek in the output, and to be given the pixels in order. */
#include <limits.h>

#include "io/dump.h"
#include "io/image/kinds.h"
#include "tensor/dtypes.h"

/* The numbers of TIFF 6.0 and BigTIFF. */
enum { VERSION = 42, BIG_VERSION = 43, TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_LONG8 = 16 };
enum {
    TAG_WIDTH = 256,
    TAG_HEIGHT,
    TAG_BITS,
    TAG_COMPRESSION,
    TAG_PHOTOMETRIC = 262,
    TAG_STRIP_OFFSETS = 273,
    TAG_CHANNELS = 277,
    TAG_ROWS_PER_STRIP,
    TAG_STRIP_SIZES,
    TAG_PLANAR = 284,
    TAG_EXTRA_CHANNELS = 338,
    TAG_SAMPLE_FORMAT
};
enum { UNCOMPRESSED = 1, INTERLEAVED = 1, GREY = 1, RGB = 2, RGB_CHANNELS = 3, PLAIN_ALPHA = 2 };
enum { SAMPLE_UNSIGNED = 1, SAMPLE_SIGNED, SAMPLE_FLOAT, SAMPLE_COMPLEX = 6 };

/* The header has room for two lists of four numbers, which do not fit in a narrow entry. */
enum { BITS_AT = 16, FORMATS_AT = 24, HEADER_SIZE = 32, DIRECTORY_ROOM = 256 };

struct tiff_writer {
    struct image_size size;
    uint64_t bits, sample_format;
    size_t word; /* the size of an offset */
    int64_t page_size;
};

static char *put(char *at, uint64_t value, size_t size)
{
    return mempcpy(at, &value, size);
}

static uint64_t repeated(uint64_t value, int64_t count)
{
    uint64_t all = 0;
    while (count-- > 0)
        all = all << sizeof(uint16_t) * CHAR_BIT | value;
    return all;
}

static char *put_entry(const struct tiff_writer *w, char *at, int tag, int type, int64_t count,
                       uint64_t value)
{
    at = put(put(at, (uint64_t)tag, sizeof(uint16_t)), (uint64_t)type, sizeof(uint16_t));
    return put(put(at, (uint64_t)count, w->word), value, w->word);
}

static char *put_for_each_channel(const struct tiff_writer *w, char *at, int tag, uint64_t value,
                                  uint64_t place)
{
    bool fits = (size_t)w->size.channels * sizeof(uint16_t) <= w->word;
    return put_entry(w, at, tag, TYPE_SHORT, w->size.channels,
                     fits ? repeated(value, w->size.channels) : place);
}

/* A page is one strip. Returns the size of its directory, which lies at `offset`. */
static size_t make_directory(const struct tiff_writer *w, int64_t page, int64_t offset, char *bytes)
{
    bool is_big = w->word == sizeof(uint64_t);
    size_t count_size = is_big ? sizeof(uint64_t) : sizeof(uint16_t);
    int wide = is_big ? TYPE_LONG8 : TYPE_LONG;
    char *at = put_entry(w, bytes + count_size, TAG_WIDTH, TYPE_LONG, 1, (uint64_t)w->size.width);
    size_t entry_size = (size_t)(at - bytes) - count_size;
    at = put_entry(w, at, TAG_HEIGHT, TYPE_LONG, 1, (uint64_t)w->size.height);
    at = put_for_each_channel(w, at, TAG_BITS, w->bits, BITS_AT);
    at = put_entry(w, at, TAG_COMPRESSION, TYPE_SHORT, 1, UNCOMPRESSED);
    at = put_entry(w, at, TAG_PHOTOMETRIC, TYPE_SHORT, 1,
                   w->size.channels >= RGB_CHANNELS ? RGB : GREY);
    at =
        put_entry(w, at, TAG_STRIP_OFFSETS, wide, 1, (uint64_t)(HEADER_SIZE + page * w->page_size));
    at = put_entry(w, at, TAG_CHANNELS, TYPE_SHORT, 1, (uint64_t)w->size.channels);
    at = put_entry(w, at, TAG_ROWS_PER_STRIP, TYPE_LONG, 1, (uint64_t)w->size.height);
    at = put_entry(w, at, TAG_STRIP_SIZES, wide, 1, (uint64_t)w->page_size);
    at = put_entry(w, at, TAG_PLANAR, TYPE_SHORT, 1, INTERLEAVED);
    if (w->size.channels % 2 == 0)
        at = put_entry(w, at, TAG_EXTRA_CHANNELS, TYPE_SHORT, 1, PLAIN_ALPHA);
    at = put_for_each_channel(w, at, TAG_SAMPLE_FORMAT, w->sample_format, FORMATS_AT);
    put(bytes, ((size_t)(at - bytes) - count_size) / entry_size, count_size);
    size_t size = (size_t)(at - bytes) + w->word;
    put(at, page + 1 < w->size.pages ? (uint64_t)offset + size : 0, w->word);
    return size;
}

static void make_header(const struct tiff_writer *w, int64_t first_directory, char *header)
{
    bool is_big = w->word == sizeof(uint64_t);
    char *at = put(stpcpy(header, "II"), is_big ? BIG_VERSION : VERSION, sizeof(uint16_t));
    put(is_big ? put(at, w->word, sizeof(uint32_t)) : at, (uint64_t)first_directory, w->word);
    put(header + BITS_AT, repeated(w->bits, w->size.channels), sizeof(uint64_t));
    put(header + FORMATS_AT, repeated(w->sample_format, w->size.channels), sizeof(uint64_t));
}

bool image_write_tiff(struct output *output, const struct result *tensor, struct image_size size,
                      struct producer *producer, struct error *err)
{
    enum dtype dtype = tensor->dtype;
    if (dtype == DTYPE_BOOL || dtype == DTYPE_BF16 || dtype_is_storage(dtype))
        return error_set(err, "%s: TIFF has no %s", output->name, dtype_name(dtype)) ||
               error_hint(err, "cast it, as in %s", dtype == DTYPE_BOOL ? "u8(x) * 255" : "f32(x)");
    int64_t pixels = dump_size(tensor), offset = HEADER_SIZE + pixels + pixels % 2;
    struct tiff_writer w = {size, dtype_size(dtype) * CHAR_BIT,
                            dtype_is_complex(dtype)  ? SAMPLE_COMPLEX
                            : dtype_is_float(dtype)  ? SAMPLE_FLOAT
                            : dtype_is_signed(dtype) ? SAMPLE_SIGNED
                                                     : SAMPLE_UNSIGNED,
                            size.pages > (UINT32_MAX - offset) / DIRECTORY_ROOM ? sizeof(uint64_t)
                                                                                : sizeof(uint32_t),
                            pixels / size.pages};
    char bytes[DIRECTORY_ROOM] = {0};
    make_header(&w, offset, bytes);
    if (!output_allocate(output, offset, err) || !output_write(output, bytes, HEADER_SIZE, err) ||
        !dump_tensor(output, tensor, producer, err) ||
        !output_write(output, "", (size_t)(pixels % 2), err))
        return false;
    for (int64_t page = 0; page < size.pages; page++) {
        size_t directory_size = make_directory(&w, page, offset, bytes);
        if (!output_write(output, bytes, directory_size, err))
            return false;
        offset += (int64_t)directory_size;
    }
    return true;
}
