/* Choosing the format of an input. */
#include "io/detect.h"

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/npy/npy.h"

enum { HEAD_SIZE = 9 };

#define AT(offset, literal) (offset), sizeof(literal) - 1, (literal)
#define CONVERT_UTF16 "convert it: iconv -f UTF-16 -t UTF-8"

/* Each row has a format, or else says why such content cannot be read. */
static const struct signature {
    size_t offset, size;
    const char *bytes, *format, *problem, *hint;
} signatures[] = {
    {AT(0, NPY_MAGIC), "npy", NULL, NULL},
    {AT(0, "PK\3\4"), NULL, "npz (zip) archives are not supported in this version", NULL},
    {AT(0, "PK\5\6"), NULL, "npz (zip) archives are not supported in this version", NULL},
    {AT(4, "\0\0\0\0{"), NULL, "safetensors files are not supported in this version", NULL},
    {AT(0, "\x1f\x8b"), NULL, "the file is compressed with gzip", "read it as <(zcat FILE)"},
    {AT(0, "\xff\xfe"), NULL, "the text is UTF-16, not UTF-8", CONVERT_UTF16},
    {AT(0, "\xfe\xff"), NULL, "the text is UTF-16, not UTF-8", CONVERT_UTF16},
};

static const struct signature *find_signature(const char *head, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const struct signature *each = &signatures[i];
        if (each->offset + each->size <= size &&
            memcmp(head + each->offset, each->bytes, each->size) == 0)
            return each;
    }
    return NULL;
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
    if (named) {
        *format = named;
        return true;
    }
    if (binary || memchr(input->held.bytes, '\0', input->held.size))
        return error_set(err,
                         "%s: neither .npy nor UTF-8 text, and raw binary files are not "
                         "supported in this version",
                         input->name);
    *format = format_by_name("csv");
    return true;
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
    if (asked && !asked->read)
        return error_set(err, "%s: the %s format is only written", input->name, asked->name);
    const struct signature *signature = asked && asked->binary ? NULL : find_signature(head, size);
    if (signature && signature->problem) {
        error_set(err, "%s: %s", input->name, signature->problem);
        return signature->hint && error_hint(err, "%s", signature->hint);
    }
    const struct format *named = format_by_path(input->request.path);
    if (signature || asked || (named && !named->binary)) {
        *format = signature ? format_by_name(signature->format) : asked ? asked : named;
        return true;
    }
    const char *unsupported = format_unsupported_by_path(input->request.path);
    if (unsupported)
        return error_set(err, "%s: %s files are not supported in this version", input->name,
                         unsupported);
    return detect_text(input, head, size, named, format, err);
}
