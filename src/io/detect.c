/* Choosing the format of an input. */
#include "io/detect.h"

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"

enum { HEAD_SIZE = 512, SURE_SIGNATURE = 4 /* bytes that raw elements hardly begin with */ };

#define AT(offset, literal) (offset), sizeof(literal) - 1, (literal)
#define A_PICKLE "a pickle, and pickles are never loaded"
#define CONVERT "convert it in Python, with np.savez or the safetensors package"
#define NOT_READ(what) NULL, "the file is " what ", which is not read", CONVERT
#define CONVERT_UTF16 "convert it: iconv -f UTF-16 -t UTF-8"

/* Each row has a format, or else says why such content cannot be read. Bytes that do not come
 * first could be a word of text, and so count only in an input that has a NUL. */
static const struct signature {
    size_t offset, size;
    const char *bytes, *format, *problem, *hint;
} signatures[] = {
    {AT(0, NPY_MAGIC), "npy", NULL, NULL},
    {AT(0, NPZ_MAGIC), "npz", NULL, NULL},
    {AT(0, NPZ_EMPTY_MAGIC), "npz", NULL, NULL},
    {AT(4, "\0\0\0\0{"), "safetensors", NULL, NULL},
    {AT(0, "\x80\2\x8a\x0a"), NULL, "the file is a PyTorch checkpoint, which is " A_PICKLE,
     CONVERT},
    {AT(0, "\x80\2"), NULL, "the file is " A_PICKLE, CONVERT},
    {AT(0, "\x80\3"), NULL, "the file is " A_PICKLE, CONVERT},
    {AT(0, "\x80\4\x95"), NULL, "the file is " A_PICKLE, CONVERT},
    {AT(0, "\x80\5\x95"), NULL, "the file is " A_PICKLE, CONVERT},
    {AT(0, "\x89HDF"), NOT_READ("HDF5")},
    {AT(0, "GGUF\3\0"), NOT_READ("GGUF")},
    {AT(0, "GGUF\2\0"), NOT_READ("GGUF")},
    {AT(0, "CDF\1"), NOT_READ("NetCDF")},
    {AT(0, "CDF\2"), NOT_READ("NetCDF")},
    {AT(0, "CDF\5"), NOT_READ("NetCDF")},
    {AT(0, "MATLAB 5.0 MAT"), NOT_READ("a MAT-file")},
    {AT(0, "MATLAB 7.3 MAT"), NOT_READ("a MAT-file")},
    {AT(0, "PAR1\x15"), NOT_READ("Parquet")},
    {AT(0, "ARROW1\0\0"), NOT_READ("Arrow")},
    {AT(0, "SIMPLE  =  "), NOT_READ("FITS")},
    {AT(8, "WAVE"), NOT_READ("WAV audio")},
    {AT(0, "fLaC\0"), NOT_READ("FLAC audio")},
    {AT(0, "fLaC\x80"), NOT_READ("FLAC audio")},
    {AT(0, "OggS\0"), NOT_READ("Ogg audio")},
    {AT(8, "AIFF"), NOT_READ("AIFF audio")},
    {AT(0, ".snd\0\0"), NOT_READ("Sun audio")},
    {AT(0, "ID3\3\0"), NOT_READ("MP3 audio")},
    {AT(0, "ID3\4\0"), NOT_READ("MP3 audio")},
    {AT(0, "SQLite format 3"), NOT_READ("an SQLite database")},
    {AT(0, "\x89PNG"), NOT_READ("a PNG image")},
    {AT(0, "\xff\xd8\xff"), NOT_READ("a JPEG image")},
    {AT(0, "II*\0"), NOT_READ("a TIFF image")},
    {AT(0, "MM\0*"), NOT_READ("a TIFF image")},
    {AT(0, "II+\0"), NOT_READ("a TIFF image")},
    {AT(0, "MM\0+"), NOT_READ("a TIFF image")},
    {AT(0, "\x28\xb5\x2f\xfd"), NULL, "the file is compressed with zstd",
     "read it as <(zstdcat FILE)"},
    {AT(0, "\xfd"
           "7zXZ\0"),
     NULL, "the file is compressed with xz", "read it as <(xzcat FILE)"},
    {AT(0, "BZh91AY&SY"), NULL, "the file is compressed with bzip2", "read it as <(bzcat FILE)"},
    {AT(0, "version https://git-lfs"), NULL, "the file is a Git LFS pointer, not the data",
     "fetch that with git lfs pull"},
    {AT(0, "\x1f\x8b"), NULL, "the file is compressed with gzip", "read it as <(zcat FILE)"},
    {AT(0, "\xff\xfe"), NULL, "the text is UTF-16, not UTF-8", CONVERT_UTF16},
    {AT(0, "\xfe\xff"), NULL, "the text is UTF-16, not UTF-8", CONVERT_UTF16},
};

static const struct signature *find_signature(const char *head, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const struct signature *each = &signatures[i];
        /* An input that ends inside the signature of a format is a truncated one of that format. */
        size_t length = each->format && each->offset == 0 && size < each->size ? size : each->size;
        if (each->offset + length <= size &&
            memcmp(head + each->offset, each->bytes, length) == 0 &&
            (each->offset == 0 || memchr(head, '\0', size)))
            return each;
    }
    return NULL;
}

bool detect_has_signature(const char *text, size_t size)
{
    const struct signature *signature = find_signature(text, size);
    return signature && size >= signature->size;
}

/* Raw bytes can begin with anything, so beside a :DTYPE a signature counts only if it can hardly be
 * an accident. A shorter one that gives an error counts too, unless the extension says raw. */
static bool is_raw(const struct input_request *request, const char *head, size_t size,
                   const struct signature *signature, const struct format *named)
{
    const struct format *raw = format_by_name("raw");
    if (!request->has_dtype || request->format)
        return request->has_dtype && request->format == raw;
    if (request->member || (named && named != raw))
        return false;
    if (signature && size >= signature->size &&
        (signature->problem ? !named || signature->size >= SURE_SIGNATURE
                            : signature->offset == 0 || safetensors_recognise(head, size)))
        return false;
    return named || dtype_is_storage(request->dtype) || raw_recognise(head, size);
}

/* For an input that no signature, option or text extension accounts for. `named` is the binary
 * format that its extension claims, or NULL. */
static bool detect_text(struct input *input, const char *head, size_t head_size,
                        const struct format *named, const struct format **format, struct error *err)
{
    bool binary = memchr(head, '\0', head_size) != NULL;
    if (!binary && !input_load(input, err))
        return false;
    if (!binary && json_recognise(input->held.bytes, input->held.size)) {
        *format = format_by_name("json");
        return true;
    }
    if (named && (named != format_by_name("raw") || raw_recognise(head, head_size))) {
        *format = named;
        return true;
    }
    if (binary || memchr(input->held.bytes, '\0', input->held.size)) {
        error_set(err, "%s: neither UTF-8 text nor .npy, .npz or safetensors", input->name);
        return error_hint(err, "to read raw bytes, name their dtype, as in %s:f32:512x512",
                          input->request.path);
    }
    *format = format_by_name("csv");
    return true;
}

static bool fail_signature(const struct input *input, const struct signature *signature,
                           struct error *err)
{
    error_set(err, "%s: %s", input->name, signature->problem);
    return error_hint(err, "%s%s", signature->hint,
                      input->request.has_dtype
                          ? "; only if it has no header, and is all elements, add --from raw"
                          : "");
}

bool detect_format(struct input *input, const struct format **format, struct error *err)
{
    char head[HEAD_SIZE];
    size_t size;
    if (!input_peek(input, 0, head, sizeof head, &size, err))
        return false;
    if (size == 0)
        return error_set(err, "%s: the input is empty", input->name);

    const struct format *asked = input->request.format;
    const struct format *named = format_by_path(input->request.path);
    const struct signature *signature = find_signature(head, size);
    bool is_index = false;
    if (asked && !asked->read)
        return error_set(err, "%s: the %s format is only written", input->name, asked->name);
    if (named && !named->read)
        named = NULL;
    if (is_raw(&input->request, head, size, signature, named))
        *format = format_by_name("raw");
    else if (signature && signature->problem)
        return fail_signature(input, signature, err);
    else if (signature || asked)
        *format = signature ? format_by_name(signature->format) : asked;
    else if (!named || named->binary)
        return detect_text(input, head, size, named, format, err);
    else if (safetensors_is_index(input, &is_index, err))
        *format = is_index ? format_by_name("safetensors") : named;
    else
        return false;
    return true;
}
