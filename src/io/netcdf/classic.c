/* Walking the header, as the NetCDF Classic Format Specification and CDF-5 have it. */
#include "io/netcdf/classic.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "io/cursor.h"
#include "io/stored.h"

enum { WORD = 4, LONG_WORD = 8, VERSION_WIDE_OFFSETS = 2, VERSION_WIDE = 5, NAME_SIZE_MAX = 256 };

struct classic {
    struct cursor cursor;
    struct error *err;
    size_t count_size, offset_size;
    uint64_t records, dimension_count, *dimensions;
};

static bool fail(const struct classic *c, const char *problem)
{
    return error_set(c->err, "%s: corrupt: before byte %" PRId64 " its header has %s",
                     c->cursor.medium.name, c->cursor.at, problem);
}

static bool take_count(struct classic *c, uint64_t *count)
{
    return cursor_big(&c->cursor, c->count_size, count, c->err);
}

static int64_t padded(int64_t size)
{
    return size_divide_up(size, WORD) * WORD;
}

/* A count, and that many things of a size. */
static bool skip_counted(struct classic *c, uint64_t size)
{
    uint64_t count;
    return take_count(c, &count) && cursor_expect(&c->cursor, count, size, c->err) &&
           cursor_skip(&c->cursor, (uint64_t)padded((int64_t)(count * size)), c->err);
}

/* libnetcdf copies a name into room for this many bytes. */
static bool skip_name(struct classic *c)
{
    int64_t start = c->cursor.at + (int64_t)c->count_size;
    return skip_counted(c, 1) &&
           (c->cursor.at - start <= NAME_SIZE_MAX || fail(c, "a name that is too long"));
}

static bool begin_list(struct classic *c, uint64_t *count)
{
    return cursor_skip(&c->cursor, WORD, c->err) && take_count(c, count) &&
           cursor_expect(&c->cursor, *count, LONG_WORD, c->err);
}

static bool take_type(struct classic *c, uint64_t *size)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    uint64_t type;
    if (!cursor_big(&c->cursor, WORD, &type, c->err))
        return false;
    *size = type < COUNT_OF(sizes) ? sizes[type] : 0;
    return *size > 0 || fail(c, "an unknown type");
}

static bool skip_attributes(struct classic *c)
{
    uint64_t count, size;
    if (!begin_list(c, &count))
        return false;
    for (; count > 0; count--)
        if (!skip_name(c) || !take_type(c, &size) || !skip_counted(c, size))
            return false;
    return true;
}

static bool take_dimensions(struct classic *c)
{
    if (!begin_list(c, &c->dimension_count) ||
        !(c->dimensions = arena_alloc(c->cursor.medium.input->arena, c->dimension_count,
                                      sizeof *c->dimensions, c->err)))
        return false;
    for (uint64_t i = 0; i < c->dimension_count; i++)
        if (!skip_name(c) || !take_count(c, &c->dimensions[i]))
            return false;
    return true;
}

struct classic_variable {
    int64_t element_size;
    bool has_records; /* its first dimension is the one that grows, whose length stands as 0 */
};

static bool take_variable(struct classic *c, struct layout *layout,
                          struct classic_variable *variable)
{
    const char *name = c->cursor.medium.name;
    struct shape shape = {0};
    uint64_t rank, id, size, begin;
    if (!skip_name(c) || !take_count(c, &rank))
        return false;
    for (; rank > 0; rank--) {
        if (!take_count(c, &id))
            return false;
        if (id >= c->dimension_count || (c->dimensions[id] == 0 && shape.rank > 0))
            return fail(c, "a dimension that is not defined there");
        variable->has_records |= c->dimensions[id] == 0;
        if (!stored_add_axis(name, &shape, c->dimensions[id] ? c->dimensions[id] : c->records,
                             c->err))
            return false;
    }
    if (!skip_attributes(c) || !take_type(c, &size) || !take_count(c, &id) ||
        !cursor_big(&c->cursor, c->offset_size, &begin, c->err))
        return false;
    variable->element_size = (int64_t)size;
    *layout =
        layout_of_bytes(&shape, begin > INT64_MAX ? INT64_MAX : (int64_t)begin, (int64_t)size);
    return true;
}

/* One record has a row of each such variable, padded unless there is only one. */
static bool place_records(struct classic *c, struct layout *layouts,
                          const struct classic_variable *variables, size_t count)
{
    const struct input *input = c->cursor.medium.input;
    int64_t record_size = 0, sharers = 0, end;
    for (size_t i = 0; i < count; i++)
        sharers += variables[i].has_records;
    for (size_t i = 0; i < count; i++) {
        int64_t row = variables[i].has_records ? layouts[i].access.stride[0] : 0;
        if (__builtin_add_overflow(record_size, sharers > 1 ? padded(row) : row, &record_size))
            return fail(c, "records that are too large");
    }
    for (size_t i = 0; i < count; i++) {
        struct layout *layout = &layouts[i];
        bool has_records = variables[i].has_records;
        int64_t row = has_records ? layout->access.stride[0]
                                  : shape_count(&layout->shape) * variables[i].element_size;
        layout->access.stride[0] = has_records ? record_size : layout->access.stride[0];
        if (shape_count(&layout->shape) == 0)
            layout->access.offset = 0;
        else if (__builtin_mul_overflow(has_records ? layout->shape.extent[0] - 1 : 0, record_size,
                                        &end) ||
                 __builtin_add_overflow(end, row, &end) ||
                 end > input->size - layout->access.offset)
            return error_set(c->err,
                             "%s: truncated: its variables do not lie within its %" PRId64 " bytes",
                             input->name, input->size);
    }
    return true;
}

bool classic_locate(struct input *input, struct layout **layouts, size_t *count, struct error *err)
{
    struct classic c = {{{input->name, .input = input}, "the NetCDF header", .end = input->size},
                        .err = err};
    char magic[WORD];
    uint64_t listed;
    if (!cursor_take(&c.cursor, magic, sizeof magic, err))
        return false;
    static const char versions[] = {1, 2, VERSION_WIDE};
    if (memcmp(magic, "CDF", strlen("CDF")) != 0 ||
        !memchr(versions, magic[WORD - 1], sizeof versions))
        return error_set(err, "%s: not a NetCDF file: it has no signature of one", input->name);
    c.count_size = magic[WORD - 1] == VERSION_WIDE ? LONG_WORD : WORD;
    c.offset_size = magic[WORD - 1] >= VERSION_WIDE_OFFSETS ? LONG_WORD : WORD;
    if (!take_count(&c, &c.records) || !take_dimensions(&c) || !skip_attributes(&c) ||
        !begin_list(&c, &listed))
        return false;
    struct classic_variable *variables =
        arena_alloc(input->arena, *count = listed, sizeof *variables, err);
    if (!variables || !(*layouts = arena_alloc(input->arena, listed, sizeof **layouts, err)))
        return false;
    for (size_t i = 0; i < listed; i++)
        if (!take_variable(&c, &(*layouts)[i], &variables[i]))
            return false;
    return place_records(&c, *layouts, variables, listed);
}
