/* Reading and writing the header of an .npy array. */
#include "io/npy/header.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/npy/npy.h"

enum {
    MAGIC_SIZE = sizeof NPY_MAGIC - 1,
    LENGTH_OFFSET = MAGIC_SIZE + 2,
    PREFIX_SIZE = LENGTH_OFFSET + sizeof(uint16_t), /* magic, version and length, in version 1 */
    PREFIX_MAX = LENGTH_OFFSET + sizeof(uint32_t),
    VERSION_UTF8 = 3, /* the latest; headers before it are Latin-1 */
    HEADER_LIMIT = 1 << 20,
    ALIGNMENT = 64,    /* NumPy's ARRAY_ALIGN */
    GROWTH_DIGITS = 21 /* NumPy's GROWTH_AXIS_MAX_DIGITS: room to append along the first axis */
};

static bool parse_descr(struct header_literal *literal, struct npy_header *header,
                        struct error *err)
{
    return descr_parse(literal, &header->descr, err);
}

/* order = "True" | "False" */
static bool parse_order(struct header_literal *literal, struct npy_header *header,
                        struct error *err)
{
    header->fortran_order = literal_accept(literal, "True");
    return header->fortran_order || literal_accept(literal, "False") ||
           literal_expected(literal, "True or False", err);
}

static bool parse_shape(struct header_literal *literal, struct npy_header *header,
                        struct error *err)
{
    header->shape.rank = 0;
    return literal_shape(literal, &header->shape, err);
}

static const struct {
    const char *key;
    bool (*parse)(struct header_literal *literal, struct npy_header *header, struct error *err);
} entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

/* entry = string ":" (descr | order | shape) */
static bool parse_entry(struct header_literal *literal, bool seen[], struct npy_header *header,
                        struct error *err)
{
    const char *key;
    if (!literal_string(literal, &key, err))
        return false;
    if (!literal_accept(literal, ":"))
        return literal_expected(literal, "':'", err);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (strcmp(key, entries[i].key) == 0 && !seen[i]) {
            seen[i] = true;
            return entries[i].parse(literal, header, err);
        }
    }
    return error_set(err, "%s: bad .npy header: the key '%.40s' is unknown or repeated",
                     literal->name, key);
}

/* header = "{" [entry {"," entry} [","]] "}" */
static bool parse_header(struct header_literal *literal, size_t size, struct npy_header *header,
                         struct error *err)
{
    bool seen[COUNT_OF(entries)] = {false};
    if (!literal_accept(literal, "{"))
        return literal_expected(literal, "'{'", err);
    while (!literal_accept(literal, "}"))
        if (!parse_entry(literal, seen, header, err) || !literal_end_item(literal, '}', err))
            return false;
    literal_accept(literal, "");
    if (literal->at != literal->text + size)
        return literal_expected(literal, "only padding after '}'", err);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!seen[i])
            return error_set(err, "%s: bad .npy header: the key '%s' is missing", literal->name,
                             entries[i].key);
    return true;
}

static bool fail_in_header(const struct medium *medium, struct error *err)
{
    return error_set(err, "%s: truncated: it ends at byte %" PRId64 ", inside an .npy header",
                     medium->name, medium_size(medium));
}

/* Moves the literal's offset from the magic string to the dictionary, and gives its length. */
static bool read_prefix(const struct medium *medium, struct header_literal *literal, size_t *length,
                        struct error *err)
{
    unsigned char prefix[PREFIX_MAX];
    size_t got;
    if (!medium_peek(medium, literal->offset, prefix, sizeof prefix, &got, err))
        return false;
    if (memcmp(prefix, NPY_MAGIC, got < MAGIC_SIZE ? got : MAGIC_SIZE) != 0) {
        if (literal->offset == 0)
            return error_set(err, "%s: not an .npy file: it does not begin with \\x93NUMPY",
                             medium->name);
        return npy_fail_trailing(medium, literal->offset, err);
    }
    if (got < sizeof prefix)
        return fail_in_header(medium, err);
    int major = prefix[MAGIC_SIZE], minor = prefix[MAGIC_SIZE + 1];
    if (major < 1 || major > VERSION_UTF8 || minor != 0)
        return error_set(err, "%s: unknown .npy version %d.%d", medium->name, major, minor);
    size_t end = major == 1 ? PREFIX_SIZE : PREFIX_MAX;
    *length = 0;
    for (size_t i = end; i-- > LENGTH_OFFSET;)
        *length = *length << 8 | prefix[i];
    literal->offset += (int64_t)end;
    literal->is_utf8 = major == VERSION_UTF8;
    if (*length > HEADER_LIMIT)
        return error_set(err, "%s: the .npy header claims %zu bytes, over the limit of 1 MiB",
                         medium->name, *length);
    return (int64_t)*length <= medium_size(medium) - literal->offset || fail_in_header(medium, err);
}

bool npy_fail_trailing(const struct medium *medium, int64_t end, struct error *err)
{
    return error_set(err, "%s: %" PRId64 " trailing bytes follow the array, at byte %" PRId64,
                     medium->name, medium_size(medium) - end, end);
}

bool npy_header_read(const struct medium *medium, int64_t offset, struct arena *scratch,
                     struct npy_header *header, struct error *err)
{
    struct header_literal literal = {.name = medium->name, .offset = offset, .arena = scratch};
    size_t length = 0, got;
    char *text;
    if (!read_prefix(medium, &literal, &length, err) ||
        !(literal.text = literal.at = text = arena_alloc(scratch, length + 1, 1, err)) ||
        !medium_peek(medium, literal.offset, text, length, &got, err) ||
        !(got == length || fail_in_header(medium, err)) ||
        !parse_header(&literal, length, header, err))
        return false;

    const struct descr *descr = &header->descr;
    int64_t item_size;
    header->offset = literal.offset + (int64_t)length;
    return (descr_bytes(descr->item_size, &descr->shape, &item_size) &&
            descr_bytes(item_size, &header->shape, &header->size) &&
            header->size < INT64_MAX - header->offset) ||
           error_set(err, "%s: the shape in the header is too large", medium->name);
}

static size_t format_header(char order, const char *code, const struct shape *shape,
                            char bytes[NPY_HEADER_ROOM])
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are written as they are");
    size_t used = PREFIX_SIZE;
    used += (size_t)snprintf(bytes + used, NPY_HEADER_ROOM - used,
                             "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }", order,
                             code, shape_text(shape).text);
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

size_t npy_header_format(enum dtype dtype, const struct shape *shape, char bytes[NPY_HEADER_ROOM])
{
    return format_header(dtype_size(dtype) == 1 && !dtype_is_storage(dtype) ? '|' : '<',
                         descr_code(dtype), shape, bytes);
}

size_t npy_header_format_text(const struct shape *characters, char bytes[NPY_HEADER_ROOM])
{
    struct shape shape = *characters;
    char code[sizeof "U-9223372036854775808"];
    snprintf(code, sizeof code, "U%" PRId64, shape.extent[--shape.rank]);
    return format_header('<', code, &shape, bytes);
}
