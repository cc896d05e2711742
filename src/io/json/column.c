/* Adding entries to columns, and widening the dtype of their numbers as needed. */
#include "io/json/column.h"

#include <stdio.h>

#include "io/number/numeral.h"
#include "io/request.h"
#include "tensor/dtypes.h"

enum {
    FEW_FIELDS = 8 /* are searched without a table */
};

static const char *const kind_names[] = {
    [COLUMN_NUMBERS] = "numbers",
    [COLUMN_LISTS] = "arrays",
    [COLUMN_RECORDS] = "objects",
    [COLUMN_TENSORS] = "typed tensors",
};

struct column *column_create(struct columns *columns, const char *key, struct json_type type,
                             struct error *err)
{
    struct column *column = arena_alloc(columns->scratch, 1, sizeof *column, err);
    if (!column)
        return NULL;
    column->key = key;
    column->type = type;
    column->values = column->negative_zeros = column->gaps = column->offsets =
        (struct buffer){columns->arena->budget, .pager = columns->pager};
    column->next = columns->all;
    columns->all = column;
    return column;
}

void columns_release(struct columns *columns)
{
    for (struct column *column = columns->all; column; column = column->next) {
        buffer_free(&column->values);
        buffer_free(&column->negative_zeros);
        buffer_free(&column->gaps);
        buffer_free(&column->offsets);
    }
    columns->all = NULL;
    columns->are_mixed = columns->have_typed = false;
}

const char *column_explain(struct columns *columns, const struct column *column, const char *at,
                           const char *problem, struct error *err)
{
    struct error why;
    if (column->key)
        json_error(&why, columns->text, at, "field '%.100s' %s", column->key, problem);
    else
        json_error(&why, columns->text, at, "the data %s", problem);
    return arena_copy(columns->arena, why.message, strlen(why.message), err);
}

bool column_refuse(struct columns *columns, struct column *column, const char *at,
                   const char *problem, const char *hint, struct error *err)
{
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    buffer_free(&column->values);
    columns->are_mixed |= column->kind != COLUMN_EMPTY;
    column->kind = COLUMN_UNUSABLE;
    column->hint = hint;
    return (column->reason = column_explain(columns, column, at, problem, err)) != NULL;
}

bool column_change_kind(struct columns *columns, struct column *column, enum column_kind kind,
                        const char *at, struct error *err)
{
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    char problem[COLUMN_PROBLEM_SIZE];
    if (column->kind == COLUMN_STRINGS ||
        (kind == COLUMN_STRINGS && column->kind != COLUMN_EMPTY)) {
        at = kind == COLUMN_STRINGS ? at : column->first_string;
        return column_refuse(columns, column, at, problem,
                             column_blame_string(columns, at, problem), err);
    }
    if (column->kind != COLUMN_EMPTY) {
        snprintf(problem, sizeof problem, "mixes %s and %s at one level", kind_names[column->kind],
                 kind_names[kind]);
        return column_refuse(columns, column, at, problem, NULL, err);
    }
    column->kind = kind;
    if (kind == COLUMN_LISTS &&
        (column->items = column_create(columns, column->key, column->type, err)))
        column->items->is_skipped = column->is_skipped;
    return kind != COLUMN_LISTS || column->items;
}

static double value_as_f64(const char *values, enum dtype dtype, int64_t index)
{
    int64_t integer;
    double real;
    if (dtype == DTYPE_BOOL)
        return values[index];
    memcpy(&integer, values + index * sizeof integer, sizeof integer);
    memcpy(&real, &integer, sizeof real);
    return dtype == DTYPE_I64   ? (double)integer
           : dtype == DTYPE_U64 ? (double)(uint64_t)integer
                                : real;
}

static void find_changed_integer(struct column *column, const char *at)
{
    enum dtype dtype = column->type.dtype;
    for (int64_t i = 0; dtype_is_integer(dtype) && !column->changed && i < column->length; i++) {
        const char *element = column->values.bytes + (size_t)i * dtype_size(dtype);
        if (decimal_fate_of_element(dtype, element) != DECIMAL_CHANGED)
            continue;
        column->changed = at;
        *numeral_write(column->changed_digits.text, dtype, element) = '\0';
    }
}

/* Converts the numbers in place, backward because they may grow, and leaves room for one more.
 * Inferred dtypes go from bool through int64, uint64 and float64 to complex128. */
static bool widen(struct column *column, enum dtype wider, const char *at, struct error *err)
{
    enum dtype dtype = column->type.dtype;
    size_t size = dtype_size(wider), total = (size_t)column->length * size;
    if (!buffer_reserve(&column->values, total + size - column->values.size, err))
        return false;
    char *values = column->values.bytes;
    if (dtype_is_integer(wider)) {
        for (int64_t i = column->length; dtype == DTYPE_BOOL && i-- > 0;)
            memcpy(values + i * size, &(int64_t){values[i] != 0}, size);
    } else {
        find_changed_integer(column, at);
        for (int64_t i = column->length; i-- > 0;)
            memcpy(values + i * size, &(struct complex128){value_as_f64(values, dtype, i), 0},
                   size);
        const int64_t *zeros = (const int64_t *)column->negative_zeros.bytes;
        for (size_t i = 0; i < column->negative_zeros.size / sizeof *zeros; i++)
            memcpy(values + zeros[i] * size, &(double){-0.0}, sizeof(double));
        buffer_free(&column->negative_zeros);
    }
    column->values.size = total;
    column->type.dtype = wider;
    return true;
}

static bool has_negative(const struct column *column)
{
    const int64_t *values = (const int64_t *)column->values.bytes;
    for (int64_t i = 0; i < column->length; i++)
        if (values[i] < 0)
            return true;
    return false;
}

/* The next dtype to try for a scalar that the inferred one does not take. */
static enum dtype next_dtype(const struct column *column, const struct json_scalar *scalar)
{
    if (!json_scalar_is_integer(scalar))
        return DTYPE_F64;
    if (column->type.dtype == DTYPE_BOOL)
        return DTYPE_I64;
    return column->type.dtype == DTYPE_I64 && !has_negative(column) ? DTYPE_U64 : DTYPE_F64;
}

static bool refuse_value(struct columns *columns, struct column *column, const char *what,
                         const char *at, struct error *err)
{
    char problem[COLUMN_PROBLEM_SIZE];
    snprintf(problem, sizeof problem, "holds %s, which is not a value of %s", what,
             dtype_name(column->type.dtype));
    return column_refuse(columns, column, at, problem, request_hint_at_range(column->type.dtype),
                         err);
}

/* For a scalar that a float or complex dtype has got, but has not taken. Leaves the column
 * unusable, or else the element counts. */
static bool note_loss(struct columns *columns, struct column *column, const char *at,
                      struct error *err)
{
    if (column->type.stated && !columns->request->allows_overflow)
        return refuse_value(columns, column, json_excerpt(columns->text, at).text, at, err);
    columns->has_overflowed |= column->type.stated;
    if (!column->type.stated && !column->changed) {
        column->changed = at;
        column->changed_digits = json_excerpt(columns->text, at);
    }
    return true;
}

static void *next_element(const struct column *column)
{
    return column->values.bytes + column->values.size;
}

static void count_element(struct column *column)
{
    column->values.size += dtype_size(column->type.dtype);
    column->length++;
}

const char *column_try_scalar(struct column *column, const char *at)
{
    if (column->kind != COLUMN_NUMBERS || column_is_unsettled(column) ||
        column->values.capacity - column->values.size < DTYPE_MAX_SIZE)
        return NULL;
    const char *end = json_scalar_read(at, &column->type, next_element(column));
    if (end)
        count_element(column);
    return end;
}

/* Stores a scalar that a dtype of whole numbers has not taken. */
static bool store_widening(struct columns *columns, struct column *column,
                           const struct json_scalar *scalar, const char *at, struct error *err)
{
    bool is_taken = false;
    if (column->type.stated)
        return refuse_value(columns, column, json_excerpt(columns->text, at).text, at, err);
    while (!is_taken && column->type.dtype < DTYPE_F16) {
        if (dtype_is_integer(column->type.dtype) && json_scalar_is_negative_zero(scalar)) {
            *(int64_t *)next_element(column) = 0;
            return buffer_append(&column->negative_zeros, &column->length, sizeof(int64_t), err);
        }
        if (!widen(column, next_dtype(column, scalar), at, err))
            return false;
        is_taken = json_scalar_store(scalar, column->type, next_element(column));
    }
    if (column->type.dtype == DTYPE_F64 && json_scalar_is_integer(scalar))
        column->oversized = at;
    return is_taken || note_loss(columns, column, at, err);
}

bool column_add_scalar(struct columns *columns, struct column *column,
                       const struct json_scalar *scalar, const char *at, struct error *err)
{
    if (!column_expect(columns, column, COLUMN_NUMBERS, at, err))
        return false;
    if (column->kind == COLUMN_UNUSABLE || column_skip(column))
        return true;
    if (!buffer_reserve(&column->values, dtype_size(column->type.dtype), err))
        return false;
    if (!json_scalar_store(scalar, column->type, next_element(column)) &&
        !(column->type.dtype < DTYPE_F16 ? store_widening(columns, column, scalar, at, err)
                                         : note_loss(columns, column, at, err)))
        return false;
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    if (!json_scalar_is_integer(scalar))
        column->oversized = NULL;
    if (*at == '"' && !column->type.stated && column->quoted == column->length &&
        column->quoted++ == 0)
        column->first_string = at;
    count_element(column);
    return true;
}

bool column_add_complex(struct columns *columns, struct column *column,
                        const struct json_scalar parts[2], const char *at, struct error *err)
{
    if (!column_expect(columns, column, COLUMN_NUMBERS, at, err))
        return false;
    if (column->kind == COLUMN_UNUSABLE || column_skip(column))
        return true;
    if (!dtype_is_complex(column->type.dtype)) {
        if (column->type.stated)
            return refuse_value(columns, column, "a complex number", at, err);
        if (!widen(column, DTYPE_C128, at, err))
            return false;
    }
    if (!buffer_reserve(&column->values, dtype_size(column->type.dtype), err))
        return false;
    struct json_type real = column->type;
    real.dtype = dtype_real(real.dtype);
    bool is_taken = json_scalar_store(&parts[0], real, next_element(column));
    is_taken &=
        json_scalar_store(&parts[1], real, (char *)next_element(column) + dtype_size(real.dtype));
    if (!is_taken && !note_loss(columns, column, at, err))
        return false;
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    column->oversized = NULL;
    count_element(column);
    return true;
}

bool column_add_tensor(struct columns *columns, struct column *column, const struct data *tensor,
                       const char *at, struct error *err)
{
    if (!column_expect(columns, column, COLUMN_TENSORS, at, err))
        return false;
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    if (tensor->kind == DATA_UNUSABLE) {
        column->kind = COLUMN_UNUSABLE;
        column->reason = tensor->reason;
        column->hint = tensor->hint;
        return true;
    }
    column->length++;
    return buffer_append(&column->values, tensor, sizeof *tensor, err);
}

bool column_list_offsets(struct column *column, struct error *err)
{
    size_t size = (size_t)(column->length + 1) * sizeof(int64_t);
    if (column->offsets.size > 0)
        return true;
    if (!buffer_reserve(&column->offsets, size, err))
        return false;
    int64_t *offsets = (int64_t *)column->offsets.bytes;
    for (int64_t i = 0; i <= column->length; i++)
        offsets[i] = i * column->extent;
    column->offsets.size = size;
    return true;
}

bool column_add_list(struct column *column, int64_t extent, struct error *err)
{
    if (column->kind == COLUMN_UNUSABLE || column_skip(column))
        return true;
    if (column->length == 0)
        column->extent = extent;
    if (column->offsets.size > 0 || extent != column->extent) {
        if (!column_list_offsets(column, err))
            return false;
        int64_t end = ((const int64_t *)column->offsets.bytes)[column->length] + extent;
        if (!buffer_append(&column->offsets, &end, sizeof end, err))
            return false;
    }
    column->length++;
    return true;
}

bool column_add_missing(struct column *column, int64_t count, struct error *err)
{
    column->length += column->is_skipped ? count : 0;
    if (count == 0 || column->is_skipped || column->kind == COLUMN_UNUSABLE)
        return true;
    struct buffer *gaps = &column->gaps;
    struct gap *last = gaps->size > 0 ? (struct gap *)(gaps->bytes + gaps->size) - 1 : NULL;
    column->missing += count;
    if (!last || last->after < column->length)
        return buffer_append(gaps, &(struct gap){column->length, count}, sizeof *last, err);
    last->count += count;
    return true;
}

static bool has_key(const void *item, const void *key)
{
    return ((const struct column *)item)->key == key;
}

static uint64_t hash_address(const char *key)
{
    return table_hash(0, &key, sizeof key);
}

static struct column *find_field(const struct column *column, const char *key)
{
    for (size_t i = 0; i < column->field_count && i < FEW_FIELDS; i++)
        if (column->fields[i]->key == key)
            return column->fields[i];
    return table_find(&column->by_key, hash_address(key), has_key, key);
}

struct column *column_field(struct columns *columns, struct column *column, const char *key,
                            size_t position, struct error *err)
{
    if (position < column->field_count && column->fields[position]->key == key)
        return column->fields[position];
    struct column *field = find_field(column, key);
    if (field)
        return field;
    struct column **fields =
        arena_grow(columns->scratch, column->fields, column->field_count, sizeof *fields, err);
    field = fields ? column_create(columns, key, column->type, err) : NULL;
    if (!field || (column->field_count >= FEW_FIELDS &&
                   !table_add(&column->by_key, columns->scratch, hash_address(key), field, err)))
        return NULL;
    field->is_skipped = column->is_skipped || (columns->skips && !column->key &&
                                               !request_wants_field(columns->request, key));
    column->fields = fields;
    column->fields[column->field_count++] = field;
    return field;
}
