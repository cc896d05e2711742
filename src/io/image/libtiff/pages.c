/* TIFF, whose strips or tiles are the chunks of an array of pages, rows, columns and channels. */
#include <limits.h>
#include <stdlib.h>
#include <tiffio.h>

#include "base/sizes.h"
#include "io/chunks/chunks.h"
#include "io/image/kinds.h"
#include "io/plugin.h"
#include "io/stored.h"
#include "io/stream.h"
#include "io/tree.h"

enum { PAGE, ROW, COLUMN, CHANNEL, AXES };
enum { PALETTE_CHANNELS = 3 };

/* What the pages must have in common. */
struct tiff_page {
    uint32_t width, height, chunk_width, chunk_height;
    uint16_t channels, bits, sample_format, planar, photometric, is_tiled;
};

struct tiff {
    struct chunks chunks;
    struct input_stream stream;
    TIFF *handle;
    struct tiff_page page;
    uint64_t *directories; /* where that of each page is */
    size_t count;
};

/* The first error of the library, which one thread is in at a time. */
static char complaint[ERROR_HINT_SIZE];

__attribute__((format(printf, 2, 0))) static void
note_complaint(const char *module, const char *format, va_list arguments)
{
    (void)module;
    if (!*complaint)
        vsnprintf(complaint, sizeof complaint, format, arguments);
}

static bool fail(const struct tiff *tiff, struct error *err)
{
    return stream_fail(&tiff->stream, *complaint ? complaint : "libtiff cannot read it", err);
}

static tmsize_t read_bytes(thandle_t stream, void *bytes, tmsize_t size)
{
    return stream_read(stream, bytes, size);
}

static toff_t seek(thandle_t stream, toff_t offset, int whence)
{
    return (toff_t)stream_seek(stream, (int64_t)offset, whence);
}

static int keep_open(thandle_t stream)
{
    (void)stream;
    return 0;
}

static toff_t size_of(thandle_t stream)
{
    return (toff_t)((struct input_stream *)stream)->input->size;
}

static void release(void *object)
{
    struct tiff *tiff = object;
    if (tiff->handle)
        TIFFClose(tiff->handle);
}

/* Of the current directory. The library turns the YCbCr of a JPEG into RGB if it is told to. */
static struct tiff_page take_page(TIFF *handle)
{
    struct tiff_page page = {.photometric = PHOTOMETRIC_MINISBLACK,
                             .is_tiled = TIFFIsTiled(handle) != 0};
    uint16_t compression = COMPRESSION_NONE;
    TIFFGetField(handle, TIFFTAG_IMAGEWIDTH, &page.width);
    TIFFGetField(handle, TIFFTAG_IMAGELENGTH, &page.height);
    TIFFGetField(handle, TIFFTAG_PHOTOMETRIC, &page.photometric);
    TIFFGetField(handle, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(handle, TIFFTAG_SAMPLESPERPIXEL, &page.channels);
    TIFFGetFieldDefaulted(handle, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(handle, TIFFTAG_SAMPLEFORMAT, &page.sample_format);
    TIFFGetFieldDefaulted(handle, TIFFTAG_PLANARCONFIG, &page.planar);
    page.chunk_width = page.width;
    if (page.is_tiled)
        TIFFGetField(handle, TIFFTAG_TILEWIDTH, &page.chunk_width);
    TIFFGetFieldDefaulted(handle, page.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &page.chunk_height);
    if (!page.is_tiled && page.chunk_height > page.height)
        page.chunk_height = page.height;
    if (page.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page.photometric = PHOTOMETRIC_RGB;
    return page;
}

/* Of up to 16 bits, the highest first. */
static unsigned take_bits(const uint8_t *row, int64_t first, int bits)
{
    unsigned window = 0;
    int64_t end = first + bits;
    for (int64_t at = first / CHAR_BIT; at * CHAR_BIT < end; at++)
        window = window << CHAR_BIT | row[at];
    return window >> (-end & (CHAR_BIT - 1)) & ((1U << bits) - 1);
}

/* Samples that fill no whole bytes, whose rows are padded, or numbers in a palette. In place, from
 * the end. */
static void expand(const struct tiff *tiff, uint8_t *bytes, int64_t rows, int64_t samples,
                   uint16_t *const *palette)
{
    int bits = tiff->page.bits;
    size_t size = (size_t)tiff->chunks.element_size;
    for (int64_t row = rows, stride = size_divide_up(samples * bits, CHAR_BIT); row-- > 0;) {
        for (int64_t i = samples; i-- > 0;) {
            unsigned value = take_bits(bytes + row * stride, i * bits, bits);
            if (!palette)
                memcpy(bytes + (size_t)(row * samples + i) * size, &value, size);
            for (int channel = 0; palette && channel < PALETTE_CHANNELS; channel++)
                bytes[(row * samples + i) * PALETTE_CHANNELS + channel] =
                    (uint8_t)(palette[channel][value] >> CHAR_BIT);
        }
    }
}

static bool read_chunk(struct tiff *tiff, const int64_t *index, char *bytes, struct error *err)
{
    const struct tiff_page *page = &tiff->page;
    TIFF *handle = tiff->handle;
    uint32_t x = (uint32_t)index[COLUMN] * page->chunk_width,
             y = (uint32_t)index[ROW] * page->chunk_height;
    uint16_t plane = (uint16_t)index[CHANNEL], *palette[PALETTE_CHANNELS];
    bool has_palette = page->photometric == PHOTOMETRIC_PALETTE;
    int64_t rows =
        page->is_tiled ? page->chunk_height : size_min(page->chunk_height, page->height - y);
    int64_t samples =
        (int64_t)page->chunk_width * (page->planar == PLANARCONFIG_SEPARATE ? 1 : page->channels);
    tmsize_t size = rows * size_divide_up(samples * page->bits, CHAR_BIT);
    if (TIFFCurrentDirOffset(handle) != tiff->directories[index[PAGE]] &&
        !TIFFSetSubDirectory(handle, tiff->directories[index[PAGE]]))
        return fail(tiff, err);
    take_page(handle);
    *complaint = '\0';
    if ((page->is_tiled
             ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, x, y, 0, plane), bytes, size)
             : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, y, plane), bytes, size)) !=
            size ||
        *complaint ||
        (has_palette &&
         !TIFFGetField(handle, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2])))
        return fail(tiff, err);
    if (has_palette || page->bits % CHAR_BIT != 0)
        expand(tiff, (uint8_t *)bytes, rows, samples, has_palette ? palette : NULL);
    return true;
}

static bool fetch(struct chunks *chunks, const int64_t *index, char *bytes, struct error *err)
{
    plugin_enter(chunks->name);
    *complaint = '\0';
    bool is_read = read_chunk((struct tiff *)chunks, index, bytes, err);
    plugin_leave();
    return is_read;
}

static bool note_texts(struct tiff *tiff, struct metadata *metadata, struct error *err)
{
    static const struct {
        uint32_t tag;
        const char *key;
    } tags[] = {{TIFFTAG_IMAGEDESCRIPTION, "ImageDescription"},
                {TIFFTAG_SOFTWARE, "Software"},
                {TIFFTAG_DATETIME, "DateTime"},
                {TIFFTAG_ARTIST, "Artist"},
                {TIFFTAG_COPYRIGHT, "Copyright"}};
    struct input *input = tiff->stream.input;
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const char *text = NULL;
        struct data value = {0};
        if (TIFFGetField(tiff->handle, tags[i].tag, &text) && text &&
            !(tree_string(input->arena, input->name, text, strlen(text), &value, err) &&
              tree_note(input->arena, metadata, tags[i].key, &value, err)))
            return false;
    }
    return true;
}

static bool ends_within_file(const struct tiff *tiff, const struct tiff_page *page)
{
    uint32_t last = (page->is_tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(tiff->handle) - 1;
    uint64_t start = TIFFGetStrileOffset(tiff->handle, last),
             size = (uint64_t)tiff->stream.input->size;
    return start <= size && TIFFGetStrileByteCount(tiff->handle, last) <= size - start;
}

/* Thumbnails and the smaller levels of a pyramid are no pages. */
static bool list_pages(struct tiff *tiff, struct error *err)
{
    struct input *input = tiff->stream.input;
    for (bool has_next = true; has_next;) {
        uint32_t kind = 0;
        struct tiff_page page = take_page(tiff->handle);
        TIFFGetField(tiff->handle, TIFFTAG_SUBFILETYPE, &kind);
        if (!(kind & FILETYPE_REDUCEDIMAGE)) {
            if (!ends_within_file(tiff, &page))
                return stream_fail(&tiff->stream, "its pixels do not lie within it", err);
            if (tiff->count > 0 && memcmp(&page, &tiff->page, sizeof page) != 0)
                return error_set(
                    err, "%s: its pages differ in size, type or tiling, and so do not stack",
                    input->name);
            if (!(tiff->directories = arena_grow(input->arena, tiff->directories, tiff->count,
                                                 sizeof *tiff->directories, err)))
                return false;
            tiff->directories[tiff->count++] = TIFFCurrentDirOffset(tiff->handle);
            tiff->page = page;
        }
        *complaint = '\0';
        has_next = !TIFFLastDirectory(tiff->handle);
        if (has_next && !TIFFReadDirectory(tiff->handle))
            return fail(tiff, err);
    }
    return tiff->count > 0 || error_set(err, "%s: it holds only thumbnails", input->name);
}

/* Past 4 GB, ImageJ writes a directory only for the first page. */
static bool check_page_count(const struct tiff *tiff, const struct metadata *metadata,
                             struct error *err)
{
    const struct metadata_entry *entry = tree_find_note(metadata, "ImageDescription");
    const char *count = entry && strncmp(entry->text, "ImageJ=", strlen("ImageJ=")) == 0
                            ? strstr(entry->text, "\nimages=")
                            : NULL;
    return !count || strtoull(count + strlen("\nimages="), NULL, 10) <= tiff->count ||
           error_set(err,
                     "%s is a stack of ImageJ with fewer directories than pages, which is not read",
                     tiff->stream.input->name);
}

/* DTYPE_COUNT if it is not read. */
static enum dtype dtype_of(const struct tiff_page *page)
{
    bool is_unsigned =
        page->sample_format == SAMPLEFORMAT_UINT || page->sample_format == SAMPLEFORMAT_VOID;
    bool fits_byte = is_unsigned && page->bits > 0 && page->bits <= CHAR_BIT;
    if (page->photometric == PHOTOMETRIC_YCBCR ||
        (page->photometric == PHOTOMETRIC_PALETTE && (!fits_byte || page->channels != 1)))
        return DTYPE_COUNT;
    for (enum dtype dtype = DTYPE_I8; !fits_byte && dtype <= DTYPE_C128; dtype++)
        if (dtype != DTYPE_BF16 && dtype_size(dtype) * CHAR_BIT == page->bits &&
            (dtype_is_unsigned(dtype)
                 ? is_unsigned
                 : page->sample_format == (dtype_is_signed(dtype)  ? SAMPLEFORMAT_INT
                                           : dtype_is_float(dtype) ? SAMPLEFORMAT_IEEEFP
                                                                   : SAMPLEFORMAT_COMPLEXIEEEFP)))
            return dtype;
    return fits_byte                                   ? DTYPE_U8
           : is_unsigned && page->bits / CHAR_BIT == 1 ? DTYPE_U16
                                                       : DTYPE_COUNT;
}

static bool describe(struct tiff *tiff, struct data *data, struct error *err)
{
    const struct tiff_page *page = &tiff->page;
    struct input *input = tiff->stream.input;
    struct element_format storage = {.dtype = dtype_of(page)};
    bool has_palette = page->photometric == PHOTOMETRIC_PALETTE;
    struct image_size size = {(int64_t)tiff->count, page->height, page->width,
                              has_palette ? PALETTE_CHANNELS : page->channels};
    struct shape shape = image_shape(size);
    struct medium medium;
    if (storage.dtype == DTYPE_COUNT)
        return error_set(err,
                         "%s is a TIFF image of %d bits, sample format %d and photometric "
                         "interpretation %d, which is not read",
                         input->name, page->bits, page->sample_format, page->photometric);
    tiff->chunks = (struct chunks){
        .name = input->name,
        input,
        {AXES, {size.pages, size.height, size.width, size.channels}},
        {AXES,
         {1, page->chunk_height, page->chunk_width,
          page->planar == PLANARCONFIG_SEPARATE && !has_palette ? 1 : size.channels}},
        (int64_t)dtype_size(storage.dtype),
        fetch};
    return chunks_open(&tiff->chunks, &medium, err) &&
           stored_tensor(&medium, 0, storage, &shape, data, err);
}

static bool read_file(struct input *input, struct data *data, struct error *err)
{
    struct tiff *tiff = arena_alloc(input->arena, 1, sizeof *tiff, err);
    struct metadata *metadata = tiff ? arena_alloc(input->arena, 1, sizeof *metadata, err) : NULL;
    if (!metadata || !arena_defer(input->arena, release, tiff, err))
        return false;
    tiff->stream.input = input;
    plugin_enter(input->name);
    *complaint = '\0';
    TIFFSetErrorHandler(note_complaint);
    TIFFSetWarningHandler(NULL);
    tiff->handle = TIFFClientOpen("the image", "rm", &tiff->stream, read_bytes, read_bytes, seek,
                                  keep_open, size_of, NULL, NULL);
    bool is_read = (tiff->handle || fail(tiff, err)) && note_texts(tiff, metadata, err) &&
                   list_pages(tiff, err) && check_page_count(tiff, metadata, err) &&
                   describe(tiff, data, err);
    plugin_leave();
    data->metadata = metadata;
    return is_read;
}

static const struct image_calls calls = {read_file};
PLUGIN_EXPORT(calls);
