/* Turning finished columns into a data tree. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/json/spread.h"
#include "io/request.h"
#include "io/tree.h"

enum {
    PROBLEM_SIZE = 160,
    /* A field is rare if it lacks more than this many entries for each that it has. Filling in all
     * of those could take the square of the text's size, so together they get a place for each byte
     * of the text and FILLED_FREELY more, but at most one for each BUDGET_PER_PLACE bytes. */
    RARE_RATIO = 16,
    FILLED_FREELY = 4 << 20,
    BUDGET_PER_PLACE = 64
};

/* The arrays around a column: an axis, and through `outer` those before it. */
struct json_level {
    struct json_level *outer;
    struct column *lists;      /* NULL outside all arrays */
    const struct shape *shape; /* its extents mean nothing if `varies` */
    bool varies;               /* here or further out, lists differ in length or are missing */

    /* Of `lists`, made on first use and shared by all the fields below. */
    const int64_t *offsets;
    const bool *present;
};

static bool finish_column(struct columns *columns, struct column *column, struct json_level *level,
                          struct data *data, struct error *err);

static bool finish_unusable(const struct column *column, struct data *data)
{
    *data = (struct data){.kind = DATA_UNUSABLE, .reason = column->reason, .hint = column->hint};
    return true;
}

/* For a fault that has no one place in the text. */
static bool finish_with_reason(struct columns *columns, const struct error *why, const char *hint,
                               struct data *data, struct error *err)
{
    *data = (struct data){
        .kind = DATA_UNUSABLE,
        .reason = arena_copy(columns->arena, why->message, strlen(why->message), err),
        .hint = hint,
    };
    return data->reason != NULL;
}

/* Describes the axes around a column of numbers or of typed tensors. */
static bool describe_axes(struct columns *columns, const struct column *column,
                          struct json_level *level, struct nesting *nesting, struct error *err)
{
    bool varies = level->varies;
    const bool *present;
    if (!spread_presence(columns, column, &present, err))
        return false;
    nesting->rank = level->shape->rank;
    for (; level->lists; level = level->outer) {
        int axis = level->shape->rank - 1;
        struct column *lists = level->lists;
        bool has_offsets = varies && axis > 0;
        if (has_offsets && !level->offsets &&
            !(spread_presence(columns, lists, &level->present, err) &&
              (level->offsets = spread_offsets(columns, lists, err))))
            return false;
        nesting->axes[axis] = (struct nesting_axis){
            .count = column_count(lists->items),
            .length = has_offsets ? LENGTH_VARIES : lists->extent,
            .offsets = has_offsets ? level->offsets : NULL,
            .present = present,
        };
        present = level->present;
    }
    return true;
}

static bool refuse_oversized(struct columns *columns, struct column *column, struct data *data,
                             struct error *err)
{
    char problem[PROBLEM_SIZE];
    snprintf(problem, sizeof problem,
             "holds integers that, with %s, fit neither int64 nor uint64; add :f64 to the "
             "input to read them as floats",
             json_excerpt(columns->text, column->oversized).text);
    return column_refuse(columns, column, column->oversized, problem, NULL, err) &&
           finish_unusable(column, data);
}

static bool refuse_changed(struct columns *columns, struct column *column, struct data *data,
                           struct error *err)
{
    char problem[PROBLEM_SIZE];
    snprintf(problem, sizeof problem,
             "holds floats and the integer %s, whose digits float64 would change",
             column->changed_digits.text);
    return column_refuse(columns, column, column->changed, problem,
                         "add :f64 to the input to round it", err) &&
           finish_unusable(column, data);
}

static bool finish_numbers(struct columns *columns, struct column *column, struct json_level *level,
                           struct data *data, struct error *err)
{
    if (column->oversized)
        return refuse_oversized(columns, column, data, err);
    if (column->changed)
        return refuse_changed(columns, column, data, err);
    struct source *source = arena_alloc(columns->arena, 1, sizeof *source, err);
    if (!source)
        return false;
    source->name = columns->text->name;
    source->dtype = column->length > 0 || column->type.stated ? column->type.dtype : DTYPE_F64;
    source->untyped = !column->type.stated;
    source->count = column_count(column);
    source->memory = spread_values(columns, column, dtype_size(source->dtype), err);
    if (!source->memory)
        return false;
    if (!level->varies && column->missing == 0) {
        *data = (struct data){.kind = DATA_DENSE, .source = source, .shape = level->shape};
        return true;
    }
    struct nesting *nesting = arena_alloc(columns->arena, 1, sizeof *nesting, err);
    *data = (struct data){.kind = DATA_RAGGED, .source = source, .nesting = nesting};
    return nesting && describe_axes(columns, column, level, nesting, err);
}

static bool finish_strings(struct columns *columns, struct column *column, struct json_level *level,
                           struct data *data, struct error *err)
{
    const char *at = column->first_string, *quote = json_find_closing_quote(at);
    if (level->shape->rank == 0 && !memchr(at, '\\', (size_t)(quote - at)))
        return tree_string(columns->arena, "", at + 1, (size_t)(quote - at - 1), data, err);
    struct error why;
    char problem[COLUMN_PROBLEM_SIZE];
    if (!column_begin_lexicon(columns, column, err))
        return false;
    if (!lexicon_check(column->lexicon, &why))
        return tree_refuse(columns->arena, data, REFUSED_DAMAGE, &why) ||
               error_set(err, "%s", why.message);
    column->type = (struct json_type){DTYPE_I32, .stated = true};
    if (!finish_numbers(columns, column, level, data, err))
        return false;
    lexicon_attach(column->lexicon, data);
    struct dictionary *dictionary = data->dictionary;
    if (level->shape->rank == 0) {
        if (!dictionary_load(dictionary, err))
            return false;
        *data = (struct data){DATA_STRING, .text = dictionary->words[0]};
        return true;
    }
    dictionary->hint = column_blame_string(columns, at, problem);
    return (dictionary->reason = column_explain(columns, column, at, problem, err)) != NULL;
}

static bool finish_lists(struct columns *columns, struct column *column, struct json_level *outer,
                         struct data *data, struct error *err)
{
    if (outer->shape->rank == RANK_MAX) {
        struct error why;
        error_set(&why, "%s: the arrays are nested deeper than the rank limit of %d",
                  columns->text->name, RANK_MAX);
        return finish_with_reason(columns, &why, NULL, data, err);
    }
    struct shape shape = *outer->shape;
    shape.extent[shape.rank++] = column->extent;
    struct json_level level = {outer, column, &shape,
                               .varies = outer->varies || column_is_uneven(column)};
    /* Only the innermost shape can become a tensor's, which must outlive this call. */
    if (column->items->kind != COLUMN_LISTS)
        level.shape = arena_copy(columns->arena, &shape, sizeof shape, err);
    return level.shape && finish_column(columns, column->items, &level, data, err);
}

/* Whether the missing entries of a field may be given their places. */
static bool claim_places(struct columns *columns, const struct column *field)
{
    if (field->kind == COLUMN_RECORDS || field->kind == COLUMN_UNUSABLE ||
        field->missing <= RARE_RATIO * field->length ||
        (columns->request->member && strcmp(columns->request->member, field->key) == 0))
        return true;
    int64_t most = size_min(columns->text->end - columns->text->start + FILLED_FREELY,
                            (int64_t)(columns->arena->budget->limit / BUDGET_PER_PLACE));
    if (columns->filled + field->missing > most)
        return false;
    columns->filled += field->missing;
    return true;
}

static bool finish_field(struct columns *columns, const struct column *record, struct column *field,
                         struct json_level *level, struct data *data, struct error *err)
{
    if (field->is_skipped) {
        *data = (struct data){.kind = DATA_UNUSABLE, .reason = REQUEST_UNREAD};
        return true;
    }
    if (!column_add_missing(field, column_count(record) - column_count(field), err))
        return false;
    if (claim_places(columns, field))
        return finish_column(columns, field, level, data, err);
    struct error why;
    error_set(&why,
              "%s: field '%.100s' is missing from %" PRId64 " of %" PRId64
              " objects, and there are too many such rare fields to fill them all with null",
              columns->text->name, field->key, field->missing, column_count(record));
    const char *hint = record->key ? NULL : "pick the field as the input, as in FILE#FIELD";
    return finish_with_reason(columns, &why, hint, data, err);
}

static bool finish_records(struct columns *columns, struct column *column, struct json_level *level,
                           struct data *data, struct error *err)
{
    struct data *items = arena_alloc(columns->arena, column->field_count, sizeof *items, err);
    if (!items)
        return false;
    for (size_t i = 0; i < column->field_count; i++) {
        if (!finish_field(columns, column, column->fields[i], level, &items[i], err))
            return false;
        items[i].key = column->fields[i]->key;
    }
    *data = (struct data){.kind = DATA_RECORD, .items = items, .count = column->field_count};
    return true;
}

/* Makes a list of list number `list` of an axis. `next` is the first tensor that is not in one. */
static bool nest_tensors(struct arena *arena, const struct data **next,
                         const struct nesting *nesting, int axis, int64_t list, struct data *data,
                         struct error *err)
{
    const struct nesting_axis *here = &nesting->axes[axis];
    int64_t first = nesting_start(here, list);
    size_t count = (size_t)(nesting_start(here, list + 1) - first);
    struct data *items = arena_alloc(arena, count, sizeof *items, err);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t entry = first + (int64_t)i;
        if (here->present && !here->present[entry])
            items[i].kind = DATA_NULL;
        else if (axis == nesting->rank - 1)
            items[i] = *(*next)++;
        else if (!nest_tensors(arena, next, nesting, axis + 1, entry, &items[i], err))
            return false;
    }
    *data = (struct data){.kind = DATA_LIST, .items = items, .count = count};
    return true;
}

/* Typed tensors each have their own dtype and shape, so arrays of them are lists. */
static bool finish_tensors(struct columns *columns, const struct column *column,
                           struct json_level *level, struct data *data, struct error *err)
{
    const struct data *tensors = (const struct data *)column->values.bytes;
    if (level->shape->rank == 0) {
        *data = *tensors;
        return true;
    }
    struct nesting nesting = {0};
    return describe_axes(columns, column, level, &nesting, err) &&
           nest_tensors(columns->arena, &tensors, &nesting, 0, 0, data, err);
}

static bool finish_column(struct columns *columns, struct column *column, struct json_level *level,
                          struct data *data, struct error *err)
{
    if (column->kind == COLUMN_EMPTY && level->shape->rank == 0) {
        *data = (struct data){.kind = DATA_NULL};
        return true;
    }
    switch (column->kind) {
    case COLUMN_EMPTY:
    case COLUMN_NUMBERS:
        return finish_numbers(columns, column, level, data, err);
    case COLUMN_STRINGS:
        return finish_strings(columns, column, level, data, err);
    case COLUMN_LISTS:
        return finish_lists(columns, column, level, data, err);
    case COLUMN_RECORDS:
        return finish_records(columns, column, level, data, err);
    case COLUMN_TENSORS:
        return finish_tensors(columns, column, level, data, err);
    default:
        return finish_unusable(column, data);
    }
}

bool column_finish(struct columns *columns, struct column *column, struct data *data,
                   struct error *err)
{
    static const struct shape scalar;
    struct json_level level = {.shape = &scalar};
    return finish_column(columns, column, &level, data, err);
}
