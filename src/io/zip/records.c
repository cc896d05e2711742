/* The records of a zip archive. Their fields are in section 4.3 of PKWARE's APPNOTE. */
#include "io/zip/records.h"

#include <string.h>

#include "base/sizes.h"

enum {
    VERSION_ZIP64 = 45,
    MADE_ON_UNIX = 3 << 8,
    FLAG_UTF8 = 1 << 11,
    FIRST_DATE = 1 << 5 | 1, /* 1 January 1980 */
    ATTRIBUTES = 0600 << 16,
    EXTRA_ZIP64 = 1,
    EXTRA_PADDING = 'F' | 'B' << 8, /* as PyTorch has it */
    END64_SIZE = 44,                /* after the field that holds it */
    NARROW_MAX = INT32_MAX /* Python allows for readers that take 32-bit fields as signed */
};

static char *put(char *at, int64_t value, size_t size)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes come first");
    return mempcpy(at, &value, size);
}

static char *put16(char *at, int64_t value)
{
    return put(at, value, sizeof(uint16_t));
}

static char *put32(char *at, int64_t value)
{
    return put(at, value, sizeof(uint32_t));
}

static char *put64(char *at, int64_t value)
{
    return put(at, value, sizeof(uint64_t));
}

static char *put_text(char *at, const char *text)
{
    return mempcpy(at, text, strlen(text));
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text <= INT8_MAX)
        text++;
    return !*text;
}

/* The 64-bit values that a record has in its extra field. */
struct extra {
    int64_t values[3];
    int count;
};

/* Returns what stands in the value's 32-bit field. */
static int64_t widen(struct extra *extra, int64_t value, bool wide)
{
    if (wide)
        extra->values[extra->count++] = value;
    return wide ? UINT32_MAX : value;
}

/* What both headers have, from the version needed up to the length of the name. */
static char *put_description(char *at, const struct record_member *member, struct extra *extra,
                             bool wide)
{
    at = put16(at, VERSION_ZIP64);
    at = put16(at, is_ascii(member->name) ? 0 : FLAG_UTF8);
    at = put16(put16(at, 0), 0); /* stored, at midnight */
    at = put32(put16(at, FIRST_DATE), member->crc);
    at = put32(at, widen(extra, member->size, wide));
    at = put32(at, widen(extra, member->size, wide));
    return put16(at, (int64_t)strlen(member->name));
}

static int64_t extra_size(const struct extra *extra)
{
    return extra->count ? (int64_t)(2 * sizeof(uint16_t) + extra->count * sizeof(uint64_t)) : 0;
}

static char *put_name_and_extra(char *at, const char *name, const struct extra *extra)
{
    at = put_text(at, name);
    if (extra->count > 0)
        at = put16(put16(at, EXTRA_ZIP64), extra->count * (int64_t)sizeof(uint64_t));
    for (int i = 0; i < extra->count; i++)
        at = put64(at, extra->values[i]);
    return at;
}

size_t record_local(char *bytes, const struct record_member *member)
{
    struct extra extra = {0};
    char *at = put_description(put_text(bytes, ZIP_MAGIC), member, &extra, true);
    char *end = put_name_and_extra(at + sizeof(uint16_t), member->name, &extra), *padded = end;
    if (member->is_aligned) {
        int64_t size = -(member->offset + (end - bytes) + 2 * (int64_t)sizeof(uint16_t)) &
                       (RECORD_ALIGNMENT - 1);
        padded = (char *)memset(put16(put16(end, EXTRA_PADDING), size), 0, (size_t)size) + size;
    }
    put16(at, extra_size(&extra) + (padded - end));
    return (size_t)(padded - bytes);
}

size_t record_central(char *bytes, const struct record_member *member)
{
    struct extra extra = {0};
    char *at = put16(put_text(bytes, "PK\1\2"), MADE_ON_UNIX | VERSION_ZIP64);
    at = put_description(at, member, &extra, member->size > NARROW_MAX);
    int64_t offset = widen(&extra, member->offset, member->offset > NARROW_MAX);
    at = put16(at, extra_size(&extra));
    at = put16(put16(put16(at, 0), 0), 0); /* no comment, the first disk, not text */
    at = put32(put32(at, ATTRIBUTES), offset);
    return (size_t)(put_name_and_extra(at, member->name, &extra) - bytes);
}

size_t record_end(char *bytes, int64_t count, int64_t start, int64_t end)
{
    char *at = bytes;
    if (count > UINT16_MAX || start > NARROW_MAX || end - start > NARROW_MAX) {
        at = put64(put_text(at, "PK\6\6"), END64_SIZE);
        at = put16(put16(at, VERSION_ZIP64), VERSION_ZIP64);
        at = put32(put32(at, 0), 0); /* this disk, and that of the directory */
        at = put64(put64(put64(put64(at, count), count), end - start), start);
        at = put32(put64(put32(put_text(at, "PK\6\7"), 0), end), 1); /* on the first disk of one */
    }
    at = put16(put16(put_text(at, ZIP_EMPTY_MAGIC), 0), 0);
    at = put16(put16(at, size_min(count, UINT16_MAX)), size_min(count, UINT16_MAX));
    at = put32(put32(at, size_min(end - start, UINT32_MAX)), size_min(start, UINT32_MAX));
    return (size_t)(put16(at, 0) - bytes); /* no comment */
}
