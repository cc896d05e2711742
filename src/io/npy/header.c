/* Reading and writing the header of an .npy array. */
#include "io/npy/header.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "io/npy/npy.h"
#include "io/request.h"

enum {
    WORD_SIZE = 32,    /* more than any key or simple descr */
    PREFIX_SIZE = 10,  /* magic, version and length, in version 1 */
    ALIGNMENT = 64,    /* NumPy's ARRAY_ALIGN */
    GROWTH_DIGITS = 21 /* NumPy's GROWTH_AXIS_MAX_DIGITS: room to append along the first axis */
};

/* Without the byte order. NumPy has no bfloat16, and saves that of ml_dtypes as two void bytes. */
static const char *const codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "b1", [DTYPE_I8] = "i1",  [DTYPE_I16] = "i2",   [DTYPE_I32] = "i4",
    [DTYPE_I64] = "i8",  [DTYPE_U8] = "u1",  [DTYPE_U16] = "u2",   [DTYPE_U32] = "u4",
    [DTYPE_U64] = "u8",  [DTYPE_F16] = "f2", [DTYPE_BF16] = "V2",  [DTYPE_F32] = "f4",
    [DTYPE_F64] = "f8",  [DTYPE_C64] = "c8", [DTYPE_C128] = "c16",
};

/* By how the code begins. */
static const struct {
    const char *code, *what;
} refused[] = {
    {"O", "pickled Python objects"},
    {"U", "strings"},
    {"S", "strings"},
    {"a", "strings"},
    {"M", "dates (datetime64)"},
    {"m", "dates (timedelta64)"},
    {"f12", "long doubles"},
    {"f16", "long doubles"},
    {"c24", "complex long doubles"},
    {"c32", "complex long doubles"},
};

struct parser {
    const struct input *input;
    int64_t offset;
    const char *text, *at;
};

static bool fail_expected(const struct parser *parser, const char *what, struct error *err)
{
    return error_set(err, "%s: bad .npy header at byte %" PRId64 ": expected %s",
                     parser->input->name, parser->offset + (parser->at - parser->text), what);
}

static void skip_blanks(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool accept(struct parser *parser, const char *token)
{
    skip_blanks(parser);
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

/* string = ["u"] ("'" characters "'" | '"' characters '"') */
static bool parse_string(struct parser *parser, char word[WORD_SIZE], struct error *err)
{
    accept(parser, "u");
    char quote = *parser->at;
    const char *end = quote == '\'' || quote == '"' ? strchr(parser->at + 1, quote) : NULL;
    if (!end || end - parser->at > WORD_SIZE)
        return fail_expected(parser, "a short quoted string", err);
    snprintf(word, WORD_SIZE, "%.*s", (int)(end - parser->at - 1), parser->at + 1);
    parser->at = end + 1;
    return true;
}

static bool name_void_bytes(const struct input *input, const char *code, struct storage *storage,
                            struct error *err)
{
    const struct input_request *request = &input->request;
    if (!request->has_dtype) {
        error_set(err, "%s: the elements are void bytes (%s), whose type the file does not state",
                  input->name, code);
        return error_hint(err, "name it with :DTYPE, as in %s:%s", request->path,
                          strcmp(code, "V1") == 0 ? "float8_e4m3fn" : "f32");
    }
    storage->dtype = request->dtype;
    storage->float8 = request->float8;
    char fitting[WORD_SIZE];
    snprintf(fitting, sizeof fitting, "V%zu", storage_size(*storage));
    return strcmp(code, fitting) == 0 ||
           error_set(err, "%s: the elements are void bytes (%s), but %s needs %s", input->name,
                     code, request_type_name(request->dtype, request->float8), fitting);
}

static bool interpret_descr(const struct input *input, const char *descr, struct storage *storage,
                            struct error *err)
{
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    *storage = (struct storage){.big_endian = *descr == '>'};
    if (*code == 'V' && (input->request.has_dtype || strcmp(code, codes[DTYPE_BF16]) != 0))
        return name_void_bytes(input, code, storage, err);
    if (strcmp(code, "f1") == 0) {
        *storage = (struct storage){.dtype = DTYPE_F32, .float8 = FLOAT8_E5M2};
        return request_check_type(&input->request, input->name, DTYPE_F32, FLOAT8_E5M2, err);
    }
    if (strcmp(code, "?") == 0)
        code = codes[DTYPE_BOOL];
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        if (strcmp(code, codes[each]) == 0) {
            storage->dtype = each;
            return request_check_type(&input->request, input->name, each, FLOAT8_NONE, err);
        }
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strncmp(code, refused[i].code, strlen(refused[i].code)) == 0)
            return error_set(err, "%s: the array holds %s ('%s'), which are not read", input->name,
                             refused[i].what, descr);
    return error_set(err, "%s: unknown dtype '%s' in the .npy header", input->name, descr);
}

/* descr = string | "[" fields "]" */
static bool parse_descr(struct parser *parser, struct npy_header *header, struct error *err)
{
    if (accept(parser, "["))
        return error_set(err, "%s: structured .npy files are not supported in this version",
                         parser->input->name);
    char descr[WORD_SIZE];
    return parse_string(parser, descr, err) &&
           interpret_descr(parser->input, descr, &header->storage, err);
}

/* order = "True" | "False" */
static bool parse_order(struct parser *parser, struct npy_header *header, struct error *err)
{
    header->fortran_order = accept(parser, "True");
    return header->fortran_order || accept(parser, "False") ||
           fail_expected(parser, "True or False", err);
}

/* shape = "(" [extent {"," extent} [","]] ")"      extent = digits ["L"] */
static bool parse_shape(struct parser *parser, struct npy_header *header, struct error *err)
{
    struct shape *shape = &header->shape;
    if (!accept(parser, "("))
        return fail_expected(parser, "a shape in parentheses", err);
    for (shape->rank = 0; !accept(parser, ")");) {
        if (*parser->at < '0' || *parser->at > '9')
            return fail_expected(parser, "an extent of 0 or more", err);
        if (shape->rank == RANK_MAX)
            return error_set(err, "%s: the rank is over the limit of %d", parser->input->name,
                             RANK_MAX);
        char *end;
        errno = 0;
        shape->extent[shape->rank++] = strtoll(parser->at, &end, 10);
        if (errno != 0)
            return error_set(err, "%s: the shape in the header is too large", parser->input->name);
        parser->at = end + (*end == 'L');
        if (!accept(parser, ",") && *parser->at != ')')
            return fail_expected(parser, "',' or ')'", err);
    }
    return true;
}

static const struct {
    const char *key;
    bool (*parse)(struct parser *parser, struct npy_header *header, struct error *err);
} entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

/* entry = string ":" (descr | order | shape) */
static bool parse_entry(struct parser *parser, bool seen[], struct npy_header *header,
                        struct error *err)
{
    char key[WORD_SIZE];
    if (!parse_string(parser, key, err))
        return false;
    if (!accept(parser, ":"))
        return fail_expected(parser, "':'", err);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (strcmp(key, entries[i].key) == 0 && !seen[i]) {
            seen[i] = true;
            return entries[i].parse(parser, header, err);
        }
    }
    return error_set(err, "%s: bad .npy header: the key '%s' is unknown or repeated",
                     parser->input->name, key);
}

/* header = "{" [entry {"," entry} [","]] "}" */
bool npy_header_parse(const struct input *input, int64_t offset, const char *text, size_t size,
                      struct npy_header *header, struct error *err)
{
    struct parser parser = {input, offset, text, text};
    bool seen[COUNT_OF(entries)] = {false};
    if (!accept(&parser, "{"))
        return fail_expected(&parser, "'{'", err);
    while (!accept(&parser, "}")) {
        if (!parse_entry(&parser, seen, header, err))
            return false;
        if (!accept(&parser, ",") && *parser.at != '}')
            return fail_expected(&parser, "',' or '}'", err);
    }
    skip_blanks(&parser);
    if (parser.at != text + size)
        return fail_expected(&parser, "only padding after '}'", err);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!seen[i])
            return error_set(err, "%s: bad .npy header: the key '%s' is missing", input->name,
                             entries[i].key);
    return true;
}

size_t npy_header_format(enum dtype dtype, const struct shape *shape, char bytes[NPY_HEADER_ROOM])
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are written as they are");
    size_t used = PREFIX_SIZE;
    used +=
        (size_t)snprintf(bytes + used, NPY_HEADER_ROOM - used,
                         "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                         dtype_size(dtype) == 1 ? '|' : '<', codes[dtype], shape_text(shape).text);
    size_t size = used + 1;
    if (shape->rank > 0)
        size += (size_t)(GROWTH_DIGITS - snprintf(NULL, 0, "%" PRId64, shape->extent[0]));
    /* A header that is already aligned gets a whole unit of padding, as in NumPy. */
    size += ALIGNMENT - size % ALIGNMENT;
    memset(bytes + used, ' ', size - used);
    bytes[size - 1] = '\n';

    size_t length = size - PREFIX_SIZE;
    const unsigned char version_and_length[] = {1, 0, length & UINT8_MAX, length >> 8};
    memcpy(mempcpy(bytes, NPY_MAGIC, sizeof NPY_MAGIC - 1), version_and_length,
           sizeof version_and_length);
    return size;
}
