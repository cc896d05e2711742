/* Scanning a column for its structure, for what is missing, or for its values. */
#include "io/parquet/libduckdb/column.h"

#include <stdio.h>

#include "io/deferred.h"
#include "io/words.h"
#include "tensor/floats.h"

/* Only the parts that are set are gathered. */
struct column_scan {
    const struct parquet_column *column;
    struct filling *values, *present;
    struct words *words;

    bool measures;
    struct column_axis {
        struct buffer offsets, present; /* as in struct nesting_axis */
        int64_t count;
        bool has_nulls;
    } axes[RANK_MAX];

    struct buffer bytes; /* on their way to a filling */
};

static bool add_numbers(struct column_scan *scan, duckdb_vector vector, idx_t first, idx_t count,
                        struct error *err)
{
    enum dtype dtype = scan->column->dtype;
    size_t size = dtype_size(dtype);
    const char *from = duckdb_vector_get_data(vector);
    if (!buffer_reserve(&scan->bytes, count * size, err))
        return false;
    char *to = scan->bytes.bytes + scan->bytes.size;
    scan->bytes.size += count * size;
    if (dtype != DTYPE_F16)
        memcpy(to, from + first * size, count * size);
    for (idx_t i = 0; dtype == DTYPE_F16 && i < count; i++)
        memcpy(to + i * size, &(uint64_t){float_encode(dtype, ((const float *)from)[first + i])},
               size);
    for (idx_t i = 0; duckdb_vector_get_validity(vector) && i < count; i++)
        if (!query_is_present(vector, first + i))
            memset(to + i * size, 0, size);
    return true;
}

static bool add_values(struct column_scan *scan, duckdb_vector vector, idx_t first, idx_t count,
                       struct error *err)
{
    const struct parquet_column *column = scan->column;
    bool trusts_count = column->depth == 0 && column->nulls == 0 && !scan->measures &&
                        duckdb_vector_get_validity(vector);
    for (idx_t i = first; (scan->words || scan->present || trusts_count) && i < first + count;
         i++) {
        bool is_present = query_is_present(vector, i);
        size_t size = 0;
        const char *text = scan->words ? query_text(vector, i, &size) : NULL;
        if (trusts_count && !is_present)
            return error_set(err,
                             "%s: corrupt: it has nulls, and its statistics say that it has none",
                             column->name);
        if ((text && !words_add(scan->words, text, size, err)) ||
            (scan->present && !buffer_append(&scan->bytes, &is_present, 1, err)))
            return false;
    }
    return !scan->values || add_numbers(scan, vector, first, count, err);
}

/* Those that lie between the lists of this axis and the next. Where one is null, so are its fields.
 */
static duckdb_vector enter_structures(const struct parquet_column *column, duckdb_vector vector,
                                      int axis)
{
    for (int i = 0; i < column->step_count && axis >= 0; i++) {
        if (column->steps[i] < 0)
            axis--;
        else if (axis == 0)
            vector = duckdb_struct_vector_get_child(vector, (idx_t)column->steps[i]);
    }
    return vector;
}

static bool visit(struct column_scan *scan, duckdb_vector vector, int axis, idx_t first,
                  idx_t count, struct error *err)
{
    struct column_axis *own = &scan->axes[axis];
    vector = enter_structures(scan->column, vector, axis);
    bool is_last = axis == scan->column->depth;
    own->count += (int64_t)count;
    for (idx_t i = first; (scan->measures || !is_last) && i < first + count; i++) {
        bool is_present = query_is_present(vector, i);
        own->has_nulls |= !is_present;
        if (scan->measures && scan->column->depth > 0 &&
            !buffer_append(&own->present, &is_present, 1, err))
            return false;
        if (is_last)
            continue;
        const duckdb_list_entry *list =
            (const duckdb_list_entry *)duckdb_vector_get_data(vector) + i;
        if ((is_present && list->length > 0 &&
             !visit(scan, duckdb_list_vector_get_child(vector), axis + 1, list->offset,
                    list->length, err)) ||
            (scan->measures &&
             !buffer_append(&own[1].offsets, &own[1].count, sizeof own->count, err)))
            return false;
    }
    return !is_last || add_values(scan, vector, first, count, err);
}

static bool take_rows(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct column_scan *scan = context;
    struct filling *filling = scan->values ? scan->values : scan->present;
    scan->bytes.size = 0;
    return visit(scan, duckdb_data_chunk_get_vector(rows, 0), 0, 0,
                 duckdb_data_chunk_get_size(rows), err) &&
           (!filling || filling_append(filling, scan->bytes.bytes, scan->bytes.size, err));
}

static bool run_scan(struct column_scan *scan, struct error *err)
{
    const struct parquet_column *column = scan->column;
    char sql[sizeof "SELECT #18446744073709551615 FROM " PARQUET_ROWS];
    snprintf(sql, sizeof sql, "SELECT #%zu FROM " PARQUET_ROWS, column->number);
    scan->bytes.budget = column->input->arena->budget;
    bool is_read = query_run(column->input, column->name, sql,
                             (struct query_reader){NULL, take_rows, scan}, err);
    buffer_free(&scan->bytes);
    return is_read &&
           (scan->axes->count == column->rows ||
            error_set(err, "%s: corrupt: it does not have as many rows as the file states",
                      column->name));
}

static bool decode_values(void *column, struct filling *filling, struct error *err)
{
    return run_scan(&(struct column_scan){column, .values = filling}, err);
}

static bool decode_present(void *column, struct filling *filling, struct error *err)
{
    return run_scan(&(struct column_scan){column, .present = filling}, err);
}

static bool read_words(void *column, struct words *words, struct error *err)
{
    return run_scan(&(struct column_scan){column, .words = words}, err);
}

/* The arena takes the bytes over. NULL with `err` set. */
static const void *keep(struct arena *arena, struct buffer *buffer, struct error *err)
{
    void *bytes = buffer->bytes;
    *buffer = (struct buffer){.budget = buffer->budget};
    return arena_adopt(arena, bytes, err) ? bytes : NULL;
}

/* Lists that all have one length, and of which none is missing, are an axis of a dense tensor. */
static bool take_axis(struct arena *arena, struct column_scan *scan, int axis,
                      struct nesting_axis *to, struct error *err)
{
    struct column_axis *from = &scan->axes[axis];
    const int64_t *offsets = (const int64_t *)from->offsets.bytes;
    int64_t lists = axis > 0 ? from[-1].count : 0;
    *to = (struct nesting_axis){from->count, .length = axis == 0   ? from->count
                                                       : lists > 0 ? offsets[1]
                                                                   : 0};
    for (int64_t i = 0; i < lists; i++)
        if (offsets[i + 1] - offsets[i] != to->length || from[-1].has_nulls)
            to->length = LENGTH_VARIES;
    return (to->length != LENGTH_VARIES || (to->offsets = keep(arena, &from->offsets, err))) &&
           (!from->has_nulls || scan->column->depth == 0 ||
            (to->present = keep(arena, &from->present, err)));
}

static bool measure(struct parquet_column *column, struct nesting *nesting, struct error *err)
{
    struct arena *arena = column->input->arena;
    struct column_scan scan = {column, .measures = true};
    bool is_measured = true;
    for (int axis = 0; axis < nesting->rank; axis++) {
        scan.axes[axis].offsets.budget = scan.axes[axis].present.budget = arena->budget;
        is_measured = is_measured &&
                      buffer_append(&scan.axes[axis].offsets, &(int64_t){0}, sizeof(int64_t), err);
    }
    is_measured = is_measured && run_scan(&scan, err);
    for (int axis = 0; axis < nesting->rank; axis++)
        is_measured = is_measured && take_axis(arena, &scan, axis, &nesting->axes[axis], err);
    for (int axis = 0; axis < nesting->rank; axis++) {
        buffer_free(&scan.axes[axis].offsets);
        buffer_free(&scan.axes[axis].present);
    }
    column->nulls = scan.axes->has_nulls;
    return is_measured;
}

bool column_data(struct parquet_column *column, struct data *data, struct error *err)
{
    struct input *input = column->input;
    struct nesting nesting = {column->depth + 1, {{column->rows, .length = column->rows}}};
    if ((column->depth > 0 || column->nulls < 0) && !measure(column, &nesting, err))
        return false;
    bool has_holes = column->depth == 0 && column->nulls > 0, is_dense = !has_holes;
    struct shape shape = {.rank = nesting.rank};
    struct data present = {0};
    for (int axis = 0; axis < nesting.rank; axis++) {
        shape.extent[axis] = nesting.axes[axis].length;
        is_dense &= !nesting.axes[axis].offsets && !nesting.axes[axis].present;
    }
    if (!is_dense)
        shape = (struct shape){1, {nesting.axes[column->depth].count}};
    if (!(column->is_text ? words_tensor(input, column->name, &shape, read_words, column, data, err)
                          : deferred_tensor(input, column->name,
                                            (struct element_format){.dtype = column->dtype}, &shape,
                                            decode_values, column, data, err)) ||
        (has_holes &&
         !deferred_tensor(input, column->name, (struct element_format){.dtype = DTYPE_BOOL}, &shape,
                          decode_present, column, &present, err)))
        return false;
    data->kind = is_dense ? DATA_DENSE : DATA_RAGGED;
    data->present = present.source;
    return is_dense || (data->nesting = arena_copy(input->arena, &nesting, sizeof nesting, err));
}
