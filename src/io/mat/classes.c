/* A dataset has the axes of its array in reverse, and a cell is a dataset of references. */
#include "io/mat/classes.h"

#include "base/spelling.h"
#include "io/mat/arrays.h"
#include "io/stored.h"
#include "tensor/dtypes.h"
#include "tensor/recipe.h"

struct mat_converter {
    struct input *input;
    struct error *err;
};

static bool convert(const struct mat_converter *c, const struct tree_place *place,
                    struct data *data);

static const char *class_of(const struct data *data)
{
    const struct metadata_entry *entry = tree_find_note(data->metadata, "MATLAB_class");
    return entry && entry->text ? entry->text : "";
}

/* DTYPE_COUNT for a class that is not numeric. */
static enum dtype dtype_of(const char *class)
{
    enum dtype dtype = DTYPE_COUNT;
    if (strstr(class, "int"))
        dtype_from_name(class, &dtype);
    return strcmp(class, "single") == 0                                            ? DTYPE_F32
           : strcmp(class, "logical") == 0                                         ? DTYPE_BOOL
           : strcmp(class, "double") == 0 || strcmp(class, "canonical empty") == 0 ? DTYPE_F64
                                                                                   : dtype;
}

static bool refuse(const struct mat_converter *c, const struct tree_place *place, const char *class,
                   struct data *data)
{
    error_set(c->err, "%s is a MATLAB array of the class '%.60s' in a form that is not read",
              place->name, class);
    return tree_refuse(c->input->arena, data, REFUSED_TYPE, c->err);
}

/* Its dataset holds its shape. */
static bool convert_empty(const struct mat_converter *c, const struct tree_place *place,
                          const char *class, struct data *data)
{
    struct source *source = data->source;
    struct shape shape = {0};
    if (!source || source->dtype != DTYPE_U64 || source->count > RANK_MAX)
        return refuse(c, place, class, data);
    for (uint64_t extent; shape.rank < source->count;)
        if (!source_read(source, shape.rank, 1, &extent, c->err) ||
            !stored_add_axis(place->name, &shape, extent, c->err))
            return false;
    *data = (struct data){DATA_LIST, .key = data->key};
    if (strcmp(class, "char") == 0)
        return tree_string(c->input->arena, place->name, "", 0, data, c->err);
    if (spelling_is_among(class, "cell struct"))
        return true;
    return dtype_of(class) == DTYPE_COUNT || shape_count(&shape) > 0
               ? refuse(c, place, class, data)
               : tree_tensor(c->input->arena, place->name, dtype_of(class), &shape, "", data,
                             c->err);
}

struct mat_characters {
    struct budget *budget;
    struct source *source;
    struct shape matrix;
};

/* They are widened in place, from the end. */
static bool read_characters(void *context, struct words *words, struct error *err)
{
    const struct mat_characters *text = context;
    struct source *source = text->source;
    uint32_t *characters =
        budget_alloc(text->budget, (size_t)source->count * sizeof *characters, err);
    bool is_read = characters && source_read(source, 0, source->count, characters, err);
    for (int64_t i = source->count; is_read && source->dtype == DTYPE_U16 && i-- > 0;) {
        uint16_t unit;
        memcpy(&unit, (char *)characters + (size_t)i * sizeof unit, sizeof unit);
        characters[i] = unit;
    }
    is_read =
        is_read && mat_add_rows(source->name, text->budget, characters, &text->matrix, words, err);
    budget_free(text->budget, characters);
    return is_read;
}

static bool convert_dataset(const struct mat_converter *c, const struct tree_place *place,
                            const char *class, struct data *data)
{
    struct recipes r = {c->input->arena, c->err};
    struct mat_characters model = {r.arena->budget, data->source, shape_reversed(data->shape)};
    enum dtype stored = data->source->dtype;
    if (strcmp(class, "char") == 0 && model.matrix.rank == 2 &&
        (stored == DTYPE_U16 || stored == DTYPE_U32)) {
        struct mat_characters *text = arena_copy(r.arena, &model, sizeof model, c->err);
        struct shape shape = mat_text_shape(&model.matrix);
        return text &&
               words_tensor(c->input, place->name, &shape, read_characters, text, data, c->err);
    }
    if (data->dictionary || dtype_of(class) == DTYPE_COUNT)
        return refuse(c, place, class, data);
    data->fortran_order = model.matrix.rank > 1;
    if (dtype_of(class) != dtype_real(stored))
        return !dtype_is_complex(stored)
                   ? recipe_apply(&r, recipe_cast(&r, recipe_of(&r, data), dtype_of(class)),
                                  place->name, dtype_of(class), &model.matrix, data)
                   : refuse(c, place, class, data);
    return (data->shape = arena_copy(r.arena, &model.matrix, sizeof model.matrix, c->err)) != NULL;
}

static bool convert_items(const struct mat_converter *c, const struct tree_place *place,
                          struct data *data)
{
    struct arena *arena = c->input->arena;
    for (size_t i = 0; i < data->count; i++) {
        struct tree_place below;
        if (!(data->kind == DATA_RECORD
                  ? tree_descend(arena, place, data->items[i].key, &below, c->err)
                  : tree_descend_to_item(arena, place, i, &below, c->err)) ||
            !(convert(c, &below, &data->items[i]) ||
              tree_refuse(arena, &data->items[i], REFUSED_DAMAGE, c->err)))
            return false;
    }
    return true;
}

static bool convert_cell(const struct mat_converter *c, const struct tree_place *place,
                         const struct shape *stored, struct data *list)
{
    struct shape shape = shape_reversed(stored);
    return convert_items(c, place, list) && mat_arrange(c->input->arena, &shape, list, c->err);
}

/* Each field of a struct array is a list of references, with no class. */
static bool convert_struct(const struct mat_converter *c, const struct tree_place *place,
                           struct data *data)
{
    struct arena *arena = c->input->arena;
    const struct data fields = *data;
    bool is_array = fields.count > 0;
    for (size_t i = 0; i < fields.count; i++)
        is_array &= fields.items[i].kind == DATA_LIST && !*class_of(&fields.items[i]) &&
                    fields.items[i].count == fields.items->count;
    if (!is_array)
        return convert_items(c, place, data);
    *data = (struct data){DATA_LIST, .key = data->key};
    for (size_t i = 0; i < fields.items->count; i++) {
        struct data *record = tree_add(arena, data, NULL, c->err);
        struct tree_place below;
        if (!record || !(record->items = arena_alloc(arena, fields.count, sizeof *record, c->err)))
            return false;
        for (record->kind = DATA_RECORD; record->count < fields.count; record->count++) {
            record->items[record->count] = fields.items[record->count].items[i];
            record->items[record->count].key = fields.items[record->count].key;
        }
        if (!tree_descend_to_item(arena, place, i, &below, c->err) ||
            !convert_items(c, &below, record))
            return false;
    }
    struct shape shape = shape_reversed(fields.items->shape);
    return mat_arrange(arena, &shape, data, c->err);
}

static bool convert(const struct mat_converter *c, const struct tree_place *place,
                    struct data *data)
{
    const struct metadata *attributes = data->metadata;
    const char *class = class_of(data);
    data->metadata = NULL;
    if (data->kind == DATA_NULL || data->kind == DATA_UNUSABLE)
        return true;
    if (tree_find_note(attributes, "MATLAB_sparse"))
        return tree_refuse_type(c->input->arena, place->name, "a sparse matrix", data, c->err);
    if (tree_find_note(attributes, "MATLAB_empty"))
        return convert_empty(c, place, class, data);
    if (data->kind == DATA_LIST && strcmp(class, "cell") == 0)
        return convert_cell(c, place, data->shape, data);
    if (data->kind == DATA_RECORD && strcmp(class, "struct") == 0)
        return convert_struct(c, place, data);
    return data->kind == DATA_DENSE ? convert_dataset(c, place, class, data)
                                    : refuse(c, place, class, data);
}

bool mat_apply_classes(struct input *input, struct data *root, struct error *err)
{
    struct tree_place top = tree_top(input);
    return convert_items(&(struct mat_converter){input, err}, &top, root);
}
