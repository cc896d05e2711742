/* Turning finished columns into a data tree. */
#include <inttypes.h>
#include <stdio.h>

#include "io/json/column.h"

/* Fewer values than this are copied into the arena, which spares them their block's overhead. */
enum { COPIED_SIZE = 4 << 10, PROBLEM_SIZE = 160 };

static bool finish_unusable(const struct column *column, struct data *data)
{
    *data = (struct data){.kind = DATA_UNUSABLE, .reason = column->reason, .hint = column->hint};
    return true;
}

/* For a fault that has no one place in the text. */
static bool finish_with_reason(struct columns *columns, const struct error *why, struct data *data,
                               struct error *err)
{
    *data = (struct data){
        .kind = DATA_UNUSABLE,
        .reason = arena_copy(columns->arena, why->message, strlen(why->message), err),
    };
    return data->reason != NULL;
}

static const void *take_values(struct columns *columns, struct buffer *values, struct error *err)
{
    char *bytes = values->bytes;
    if (values->size < COPIED_SIZE) {
        bytes = arena_copy(columns->arena, bytes, values->size, err);
        buffer_free(values);
        return bytes;
    }
    *values = (struct buffer){.budget = values->budget};
    return arena_adopt(columns->arena, bytes, err) ? bytes : NULL;
}

static bool finish_numbers(struct columns *columns, struct column *column,
                           const struct shape *shape, struct data *data, struct error *err)
{
    if (column->oversized) {
        char problem[PROBLEM_SIZE];
        snprintf(problem, sizeof problem,
                 "holds integers that, with %s, fit neither int64 nor uint64; add :f64 to the "
                 "input to read them as floats",
                 json_excerpt(columns->text, column->oversized).text);
        return column_refuse(columns, column, column->oversized, problem, NULL, err) &&
               finish_unusable(column, data);
    }
    struct source *source = arena_alloc(columns->arena, 1, sizeof *source, err);
    if (!source)
        return false;
    source->name = columns->text->name;
    source->dtype = column->length > 0 || column->type.stated ? column->type.dtype : DTYPE_F64;
    source->count = column->length;
    source->memory = take_values(columns, &column->values, err);
    *data = (struct data){.kind = DATA_DENSE, .source = source, .shape = shape};
    return source->memory != NULL;
}

static bool finish_lists(struct columns *columns, struct column *column, const struct shape *outer,
                         struct data *data, struct error *err)
{
    struct shape *shape = arena_copy(columns->arena, outer, sizeof *outer, err);
    if (!shape)
        return false;
    for (; column->kind == COLUMN_LISTS; column = column->items) {
        if (shape->rank == RANK_MAX) {
            struct error why;
            error_set(&why, "%s: the arrays are nested deeper than the rank limit of %d",
                      columns->text->name, RANK_MAX);
            return finish_with_reason(columns, &why, data, err);
        }
        shape->extent[shape->rank++] = column->extent;
    }
    return column_finish(columns, column, shape, data, err);
}

static bool finish_field(struct columns *columns, const struct column *record, struct column *field,
                         const struct shape *shape, struct data *data, struct error *err)
{
    if (field->kind == COLUMN_UNUSABLE || field->length == record->length)
        return column_finish(columns, field, shape, data, err);
    struct error why;
    error_set(&why,
              "%s: field '%.100s' is absent from %" PRId64 " of %" PRId64
              " objects: missing values (null) are not supported in this version",
              columns->text->name, field->key, record->length - field->length, record->length);
    return finish_with_reason(columns, &why, data, err);
}

static bool finish_records(struct columns *columns, struct column *column,
                           const struct shape *shape, struct data *data, struct error *err)
{
    struct data *items = arena_alloc(columns->arena, column->field_count, sizeof *items, err);
    if (!items)
        return false;
    for (size_t i = 0; i < column->field_count; i++) {
        if (!finish_field(columns, column, column->fields[i], shape, &items[i], err))
            return false;
        items[i].key = column->fields[i]->key;
    }
    *data = (struct data){.kind = DATA_RECORD, .items = items, .count = column->field_count};
    return true;
}

/* Typed tensors each have their own dtype and shape, so arrays of them are lists. */
static bool nest_tensors(struct arena *arena, const struct data **next, const struct shape *shape,
                         int axis, struct data *data, struct error *err)
{
    if (axis == shape->rank) {
        *data = *(*next)++;
        return true;
    }
    size_t count = (size_t)shape->extent[axis];
    struct data *items = arena_alloc(arena, count, sizeof *items, err);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!nest_tensors(arena, next, shape, axis + 1, &items[i], err))
            return false;
    *data = (struct data){.kind = DATA_LIST, .items = items, .count = count};
    return true;
}

bool column_finish(struct columns *columns, struct column *column, const struct shape *shape,
                   struct data *data, struct error *err)
{
    const struct data *tensors = (const struct data *)column->values.bytes;
    switch (column->kind) {
    case COLUMN_EMPTY:
    case COLUMN_NUMBERS:
        return finish_numbers(columns, column, shape, data, err);
    case COLUMN_LISTS:
        return finish_lists(columns, column, shape, data, err);
    case COLUMN_RECORDS:
        return finish_records(columns, column, shape, data, err);
    case COLUMN_TENSORS:
        return nest_tensors(columns->arena, &tensors, shape, 0, data, err);
    default:
        return finish_unusable(column, data);
    }
}
