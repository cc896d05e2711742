/* Reading JSON objects: complex numbers, typed tensors, and records. */
#include <stdio.h>

#include "base/sizes.h"
#include "io/json/reader.h"
#include "tensor/dtypes.h"

enum { PROBLEM_SIZE = 2 * sizeof(struct shape_text) + 100 };

enum { TYPED_DTYPE, TYPED_SHAPE, TYPED_DATA, TYPED_KEY_COUNT };

static const char *const typed_keys[TYPED_KEY_COUNT] = {"dtype", "shape", "data"};
static const char *const complex_keys[] = {"re", "im"};

/* The stack of spans may move while a value is read, so they are taken from it by number. */
static struct json_span span_at(const struct json_reader *reader, size_t index)
{
    return ((const struct json_span *)reader->outlines.spans.bytes)[index];
}

static size_t span_count(const struct json_reader *reader)
{
    return reader->outlines.spans.size / sizeof(struct json_span);
}

static bool read_span(struct json_reader *reader, struct column *column, struct json_span span,
                      struct error *err)
{
    const char *limit = reader->limit;
    reader->limit = span.end;
    bool ok = json_read_value(reader, column, &span.start, err);
    reader->limit = limit;
    return ok;
}

/* Whether the object has exactly these keys, in any order. If so, gives their values. */
static bool match_keys(const struct json_reader *reader, const struct json_outline *outline,
                       size_t first, const char *const keys[], size_t count,
                       struct json_span spans[])
{
    if (outline->count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t position = 0;
        while (position < count && strcmp(outline->keys[position], keys[i]) != 0)
            position++;
        if (position == count)
            return false;
        spans[i] = span_at(reader, first + position);
    }
    return true;
}

/* Only the long names: to NumPy, "i8" is int64. */
static bool scan_dtype(struct json_span span, enum dtype *dtype)
{
    for (*dtype = 0; *dtype < DTYPE_COUNT; ++*dtype) {
        size_t length = strlen(dtype_name(*dtype));
        if ((size_t)(span.end - span.start) == length + strlen("\"\"") &&
            memcmp(span.start + 1, dtype_name(*dtype), length) == 0)
            return true;
    }
    return false;
}

/* For an array whose syntax has been checked. */
static bool scan_shape(const char *at, enum dtype dtype, struct shape *shape)
{
    shape->rank = 0;
    for (at = json_skip_blanks(at + 1); *at != ']'; at = json_skip_blanks(at + (*at == ','))) {
        struct decimal extent;
        at = shape->rank < RANK_MAX ? decimal_scan(at, &extent) : NULL;
        if (!at || !decimal_store(&extent, DTYPE_I64, &shape->extent[shape->rank++]))
            return false;
        at = json_skip_blanks(at);
    }
    int64_t bytes;
    return shape_bytes(shape, dtype, &bytes);
}

/* Says in `problem` what is wrong with the dtype or the shape, if anything is. */
static bool scan_description(const struct json_reader *reader, const struct column *column,
                             const struct json_span spans[], enum dtype *dtype, struct shape *shape,
                             char problem[PROBLEM_SIZE])
{
    if (!scan_dtype(spans[TYPED_DTYPE], dtype))
        snprintf(problem, PROBLEM_SIZE, "states the dtype %s, which is not a name like \"float32\"",
                 json_excerpt(&reader->text, spans[TYPED_DTYPE].start).text);
    else if (column->type.stated && column->type.dtype != *dtype)
        snprintf(problem, PROBLEM_SIZE,
                 "states the dtype %s, not %s; to convert it, cast in the "
                 "program",
                 dtype_name(*dtype), dtype_name(column->type.dtype));
    else if (!scan_shape(spans[TYPED_SHAPE].start, *dtype, shape))
        snprintf(problem, PROBLEM_SIZE,
                 "states a shape that is too large, or is not up to %d integers of 0 or more",
                 RANK_MAX);
    else
        return true;
    return false;
}

/* Flat, or nested. Nested arrays cannot show the extents that follow a 0. */
static bool fits_shape(const struct shape *found, const struct shape *stated)
{
    if (found->rank == 1 && found->extent[0] == shape_count(stated))
        return true;
    struct shape shown = *stated;
    if (shape_count(found) == 0 && found->rank < shown.rank)
        shown.rank = found->rank;
    return shape_equal(found, &shown);
}

static bool read_typed_data(struct json_reader *reader, const char *key, enum dtype dtype,
                            struct json_span span, struct data *tensor, struct error *err)
{
    struct column *data =
        column_create(&reader->columns, key, (struct json_type){dtype, .stated = true}, err);
    /* What is wrong within a tensor is no reason to take it apart. */
    bool were_mixed = reader->columns.are_mixed;
    bool read = data && read_span(reader, data, span, err) &&
                column_finish(&reader->columns, data, tensor, err);
    reader->columns.are_mixed = were_mixed;
    return read;
}

static bool read_typed(struct json_reader *reader, struct column *column,
                       const struct json_span spans[], const char *at, struct error *err)
{
    struct columns *columns = &reader->columns;
    if (!read_span(reader, &reader->dropped, spans[TYPED_DTYPE], err) ||
        !read_span(reader, &reader->dropped, spans[TYPED_SHAPE], err))
        return false;
    char problem[PROBLEM_SIZE];
    enum dtype dtype;
    struct shape shape;
    if (!scan_description(reader, column, spans, &dtype, &shape, problem))
        return column_refuse(columns, column, at, problem, NULL, err) &&
               read_span(reader, &reader->dropped, spans[TYPED_DATA], err);

    struct data tensor;
    if (!read_typed_data(reader, column->key, dtype, spans[TYPED_DATA], &tensor, err))
        return false;
    if (tensor.kind == DATA_LIST || tensor.kind == DATA_RECORD)
        return column_refuse(columns, column, at, "states a dtype, but holds objects", NULL, err);
    if (tensor.kind == DATA_STRING || tensor.dictionary)
        return column_refuse(columns, column, at, "states a dtype, but holds text", NULL, err);
    if (tensor.kind == DATA_RAGGED || tensor.kind == DATA_NULL)
        return column_refuse(columns, column, at,
                             "states a shape, but holds null or arrays of unequal length", NULL,
                             err);
    if (tensor.kind == DATA_DENSE && !shape_equal(tensor.shape, &shape)) {
        if (!fits_shape(tensor.shape, &shape)) {
            snprintf(problem, sizeof problem, "states the shape %s, but its \"data\" has shape %s",
                     shape_text(&shape).text, shape_text(tensor.shape).text);
            return column_refuse(columns, column, at, problem, NULL, err);
        }
        tensor.shape = arena_copy(columns->arena, &shape, sizeof shape, err);
        if (!tensor.shape)
            return false;
    }
    return column_add_tensor(columns, column, &tensor, at, err);
}

static bool read_record(struct json_reader *reader, struct column *column,
                        const struct json_outline *outline, size_t first, const char *at,
                        struct error *err)
{
    if (!column_expect(&reader->columns, column, COLUMN_RECORDS, at, err))
        return false;
    int64_t row = column_count(column);
    column->length++;
    for (size_t i = 0; i < outline->count; i++) {
        struct column *field =
            column->kind == COLUMN_RECORDS
                ? column_field(&reader->columns, column, outline->keys[i], i, err)
                : &reader->dropped;
        if (!field ||
            (column_count(field) < row &&
             !column_add_missing(field, row - column_count(field), err)) ||
            !read_span(reader, field, span_at(reader, first + i), err))
            return false;
    }
    return true;
}

static bool scan_part(struct json_span span, struct json_scalar *part)
{
    return json_scalar_scan(span.start, part) && part->kind != JSON_BOOL;
}

static bool read_members(struct json_reader *reader, struct column *column,
                         const struct json_outline *outline, size_t first, const char *at,
                         struct error *err)
{
    struct json_span spans[TYPED_KEY_COUNT];
    struct json_scalar parts[COUNT_OF(complex_keys)];
    bool is_typed = match_keys(reader, outline, first, typed_keys, TYPED_KEY_COUNT, spans) &&
                    *spans[TYPED_DTYPE].start == '"' && *spans[TYPED_SHAPE].start == '[';
    bool is_taken = column->kind == COLUMN_RECORDS || column->kind == COLUMN_UNUSABLE;
    if (is_typed && scan_dtype(spans[TYPED_DTYPE], &(enum dtype){0})) {
        reader->columns.have_typed = true;
        reader->columns.are_mixed |= is_taken;
    }
    if (is_typed && !is_taken)
        return read_typed(reader, column, spans, at, err);
    if (!is_taken &&
        match_keys(reader, outline, first, complex_keys, COUNT_OF(complex_keys), spans) &&
        scan_part(spans[0], &parts[0]) && scan_part(spans[1], &parts[1]))
        return column_add_complex(&reader->columns, column, parts, at, err);
    return read_record(reader, column, outline, first, at, err);
}

/* A stray bracket in a value makes the outline go wrong far from it. So an error in a value takes
 * the place of the outline's. */
static bool fail_at_first_fault(struct json_reader *reader, size_t first, struct error *err)
{
    size_t end = span_count(reader);
    for (size_t i = first; i < end; i++)
        if (!read_span(reader, &reader->dropped, span_at(reader, i), err))
            break;
    return false;
}

bool json_read_object(struct json_reader *reader, struct column *column, const char **at,
                      struct error *err)
{
    const char *start = *at;
    size_t first = span_count(reader);
    const struct json_outline *outline;
    bool ok = json_outline_object(&reader->outlines, at, &outline, err)
                  ? read_members(reader, column, outline, first, start, err)
                  : fail_at_first_fault(reader, first, err);
    reader->outlines.spans.size = first * sizeof(struct json_span);
    return ok;
}
