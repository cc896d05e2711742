/* Choosing the format of an input. */
#include "io/detect.h"

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"

enum { HEAD_SIZE = 512 };

#define AT(offset, literal) (offset), sizeof(literal) - 1, (literal)
#define A_PICKLE "a pickle, and pickles are never loaded"
#define CONVERT "convert it in Python, with np.savez or the safetensors package"
#define CONVERT_UTF16 "convert it: iconv -f UTF-16 -t UTF-8"

/* Each row has a format, or else says why such content cannot be read. */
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
    {AT(0, "\x89HDF"), NULL, "the file is HDF5, which is not read", CONVERT},
    {AT(0, "GGUF\3\0"), NULL, "the file is GGUF, which is not read", CONVERT},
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
        if (each->offset + length <= size && memcmp(head + each->offset, each->bytes, length) == 0)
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
 * an accident. A short one that gives an error counts too, unless the extension says raw. */
static bool is_raw(const struct input_request *request, const char *head, size_t size,
                   const struct signature *signature, const struct format *named)
{
    const struct format *raw = format_by_name("raw");
    if (!request->has_dtype || request->format)
        return request->has_dtype && request->format == raw;
    if (request->member || (named && named != raw))
        return false;
    if (signature && size >= signature->size &&
        (signature->problem ? !named : signature->offset == 0 || safetensors_recognise(head, size)))
        return false;
    return named || request->float8 || raw_recognise(head, size);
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
                      input->request.has_dtype ? "; if it is raw bytes, add --from raw" : "");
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
