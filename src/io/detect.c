/* Choosing the format of an input. */
#include "io/detect.h"

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"
#include "io/shards.h"

enum {
    HEAD_SIZE = 512,       /* bytes that tell text from what is not */
    SIGNATURES_END = 4104, /* the last is that of HDF5, after a user block */
    SURE_SIGNATURE = 4     /* bytes that raw elements hardly begin with */
};

#define A_PICKLE "a pickle, and only those that torch.save writes are read"
#define CONVERT "convert it in Python, with np.savez or the safetensors package"
#define NOT_READ(what) "the file is " what ", which is not read", CONVERT
#define CONVERT_UTF16 "convert it: iconv -f UTF-16 -t UTF-8"

/* Content that is known, and why it cannot be read. */
static const struct unreadable {
    struct magic magic;
    const char *problem, *hint;
} unreadables[] = {
    {MAGIC(0, "\x80\2"), "the file is " A_PICKLE, CONVERT},
    {MAGIC(0, "\x80\3"), "the file is " A_PICKLE, CONVERT},
    {MAGIC(0, "\x80\4\x95"), "the file is " A_PICKLE, CONVERT},
    {MAGIC(0, "\x80\5\x95"), "the file is " A_PICKLE, CONVERT},
    {MAGIC(0, "ARROW1\0\0"), NOT_READ("Arrow")},
    {MAGIC(0, "SIMPLE  =  "), NOT_READ("FITS")},
    {MAGIC(0, "OggS\0"), NOT_READ("Ogg audio")},
    {MAGIC(8, "AIFF"), NOT_READ("AIFF audio")},
    {MAGIC(0, ".snd\0\0"), NOT_READ("Sun audio")},
    {MAGIC(0, "ID3\3\0"), NOT_READ("MP3 audio")},
    {MAGIC(0, "ID3\4\0"), NOT_READ("MP3 audio")},
    {MAGIC(0, "SQLite format 3"), NOT_READ("an SQLite database")},
    {MAGIC(0, ZSTD_MAGIC), "the file is compressed twice", "read it as <(zstdcat -f FILE)"},
    {MAGIC(0, "\xfd"
              "7zXZ\0"),
     "the file is compressed with xz", "read it as <(xzcat FILE)"},
    {MAGIC(0, "BZh91AY&SY"), "the file is compressed with bzip2", "read it as <(bzcat FILE)"},
    {MAGIC(0, "version https://git-lfs"), "the file is a Git LFS pointer, not the data",
     "fetch that with git lfs pull"},
    {MAGIC(0, GZIP_MAGIC), "the file is compressed twice", "read it as <(zstdcat -f FILE)"},
    {MAGIC(0, "\xff\xfe"), "the text is UTF-16, not UTF-8", CONVERT_UTF16},
    {MAGIC(0, "\xfe\xff"), "the text is UTF-16, not UTF-8", CONVERT_UTF16},
};

/* What an input's first bytes say: its format, or why it has none. Zeroed, they say nothing. */
struct recognition {
    const struct magic *magic;
    const struct format *format;
    const struct unreadable *unreadable;
};

static bool has_magic(const char *head, size_t size, const struct magic *magic, size_t length)
{
    return magic->bytes && magic->offset + length <= size &&
           memcmp(head + magic->offset, magic->bytes, length) == 0 &&
           (magic->offset == 0 || memchr(head, '\0', size));
}

/* An input that ends inside the magic of a format is a truncated one of that format. */
static const struct magic *find_magic(const struct format *format, const char *head, size_t size)
{
    for (const struct magic *magic = format->magics; magic && magic->bytes; magic++)
        if (has_magic(head, size, magic,
                      magic->offset == 0 && size < magic->size ? size : magic->size))
            return magic;
    return NULL;
}

static struct recognition recognise(const char *head, size_t size)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++)
        if (find_magic(format, head, size))
            return (struct recognition){find_magic(format, head, size), .format = format};
    for (const struct unreadable *each = unreadables; each < unreadables + COUNT_OF(unreadables);
         each++)
        if (has_magic(head, size, &each->magic, each->magic.size))
            return (struct recognition){&each->magic, .unreadable = each};
    return (struct recognition){0};
}

/* A pipe is not kept waiting for more than it takes to know it. */
static bool peek_head(struct input *input, char *head, size_t *size, struct error *err)
{
    if (!input_peek(input, 0, head, HEAD_SIZE, size, err))
        return false;
    const struct format *known = *size == HEAD_SIZE ? recognise(head, *size).format : NULL;
    bool is_enough =
        *size < HEAD_SIZE || (known ? !input->request.format || input->request.format == known
                                    : input->backing == INPUT_PIPE &&
                                          (input->request.has_dtype || !memchr(head, '\0', *size)));
    return is_enough || input_peek(input, 0, head, SIGNATURES_END, size, err);
}

/* Of the formats whose signature it has, the one that is asked for, or the first that claims it. */
static bool choose_among_signed(struct input *input, const char *head, size_t size,
                                const struct format **format, struct error *err)
{
    bool is_own = true;
    *format = input->request.format;
    if (*format && find_magic(*format, head, size))
        return true;
    for (size_t i = 0; (*format = format_at(i)); i++) {
        if (!find_magic(*format, head, size))
            continue;
        if ((*format)->claims && !(*format)->claims(input, &is_own, err))
            return false;
        if (!(*format)->claims || is_own)
            return true;
    }
    return true;
}

bool detect_signature(struct input *input, const struct format **format, struct error *err)
{
    char head[SIGNATURES_END];
    size_t size;
    *format = NULL;
    return peek_head(input, head, &size, err) &&
           (size == 0 || choose_among_signed(input, head, size, format, err));
}

bool detect_compression(struct input *input, const struct compression **compression,
                        struct error *err)
{
    const struct input_request *request = &input->request;
    const struct format *raw = format_by_name("raw");
    char head[SURE_SIGNATURE];
    size_t size;
    if (!input_peek(input, 0, head, sizeof head, &size, err))
        return false;
    const struct magic *magic;
    *compression = compression_by_signature(head, size, &magic);
    if (*compression && request->has_dtype &&
        (request->format == raw ||
         (magic->size < SURE_SIGNATURE && !compression_by_path(request->path) &&
          format_by_path(request->path) == raw)))
        *compression = NULL;
    return true;
}

bool detect_has_signature(const char *text, size_t size)
{
    const struct magic *magic = recognise(text, size).magic;
    return magic && size >= magic->size;
}

/* Raw bytes can begin with anything, so beside a :DTYPE a signature counts only if it can hardly be
 * an accident. A shorter one counts too, unless the extension says raw. */
static bool is_raw(const struct input_request *request, const char *head, size_t size,
                   struct recognition known, const struct format *named)
{
    const struct format *raw = format_by_name("raw");
    if (!request->has_dtype || request->format)
        return request->has_dtype && request->format == raw;
    if (request->member || (named && named != raw))
        return false;
    if (known.magic && size >= known.magic->size &&
        (known.format == format_by_name("safetensors")
             ? safetensors_recognise(head, size)
             : !named || known.magic->size >= SURE_SIGNATURE))
        return false;
    return named || dtype_is_storage(request->dtype) ||
           raw_recognise(head, (size_t)size_min((int64_t)size, HEAD_SIZE));
}

/* For an input that no signature, option or text extension accounts for. `named` is the binary
 * format that its extension claims, or NULL. */
static bool detect_text(struct input *input, const char *head, size_t head_size,
                        const struct format *named, const struct format **format, struct error *err)
{
    bool binary = memchr(head, '\0', head_size) != NULL;
    if (!binary && !input_load_text(input, err))
        return false;
    if (!binary && json_recognise(input->text, (size_t)input->size)) {
        *format = format_by_name("json");
        return true;
    }
    if (named && (named != format_by_name("raw") || raw_recognise(head, head_size))) {
        *format = named;
        return true;
    }
    if (binary || memchr(input->text, '\0', (size_t)input->size)) {
        error_set(err, "%s: neither UTF-8 text nor a binary format that is known by its content",
                  input->name);
        return error_hint(err, "to read raw bytes, name their dtype, as in %s:f32:512x512",
                          input->request.path);
    }
    *format = format_by_name("csv");
    return true;
}

static bool refuse(const struct input *input, const struct unreadable *content, struct error *err)
{
    error_set(err, "%s: %s", input->name, content->problem);
    return error_hint(err, "%s%s", content->hint,
                      input->request.has_dtype ? "; " DETECT_RAW_HINT : "");
}

/* The length of a safetensors header has NUL bytes, as a checkpoint has, and an index has none. */
static bool could_be_index(const char *head, size_t size)
{
    size = (size_t)size_min((int64_t)size, sizeof(uint64_t));
    return size == sizeof(uint64_t) && !memchr(head, '\0', size) && memchr(head, '{', size);
}

bool detect_format(struct input *input, const struct format **format, struct error *err)
{
    static const struct format index = {.name = "index", .binary = true, .read = shards_read};
    char head[SIGNATURES_END];
    size_t size;
    if (!peek_head(input, head, &size, err))
        return false;
    if (size == 0)
        return error_set(err, "%s: the input is empty", input->name);

    const struct format *asked = input->request.format;
    const struct format *named = format_by_path(input->request.path);
    struct recognition known = recognise(head, size);
    bool is_index = false;
    /* People also give a matrix in text or raw bytes that extension. */
    if (named == format_by_name("mat") && (input->request.has_dtype || !memchr(head, '\0', size)))
        named = NULL;
    if (asked && !asked->read)
        return error_set(err, "%s: the %s format is only written", input->name, asked->name);
    if (is_raw(&input->request, head, size, known, named))
        *format = format_by_name("raw");
    else if (known.unreadable)
        return refuse(input, known.unreadable, err);
    else if (known.format)
        return choose_among_signed(input, head, size, format, err);
    else if (asked)
        *format = (asked == format_by_name("safetensors") || asked == format_by_name("pt")) &&
                          could_be_index(head, size)
                      ? &index
                      : asked;
    else if (!named || named->binary)
        return detect_text(input, head, (size_t)size_min((int64_t)size, HEAD_SIZE), named, format,
                           err);
    else if (shards_is_index(input, &is_index, err))
        *format = is_index ? &index : named;
    else
        return false;
    return true;
}
