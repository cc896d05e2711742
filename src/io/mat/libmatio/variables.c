/* The library reads a variable whole. That happens when a part of it is first used, and it is kept
 * until all its parts have been. A plain array that is not compressed is read in place. */
#include <matio.h>

#include "base/sizes.h"
#include "base/utf8.h"
#include "io/deferred.h"
#include "io/mat/arrays.h"
#include "io/mat/libmatio/calls.h"
#include "io/plugin.h"
#include "io/tree.h"

enum { STEP_COUNT = 1024 };

/* The first complaint of the library, which one thread is in at a time. */
static struct error complaint;

static void note_complaint(int level, char *message)
{
    if (level <= MATIO_LOG_LEVEL_CRITICAL && !*complaint.message)
        error_set(&complaint, "%s", message);
}

static bool check(bool is_sound, const char *name, struct error *err)
{
    is_sound = (is_sound && !*complaint.message) ||
               error_set(err, "%s: corrupt: %s", name,
                         *complaint.message ? complaint.message : "libmatio cannot read it");
    *complaint.message = '\0';
    return is_sound;
}

/* Between plugin_enter and plugin_leave. NULL with `err` set. */
static mat_t *open_file(struct input *input, struct error *err)
{
    struct input_alias alias;
    if (!input_make_alias(input, &alias, err))
        return NULL;
    /* Later releases make the message const. */
    Mat_LogInitFunc("", (void *)note_complaint);
    mat_t *mat = Mat_Open(alias.path, MAT_ACC_RDONLY);
    input_drop_alias(&alias);
    *complaint.message = '\0';
    check(mat != NULL, input->name, err);
    return mat;
}

struct mat_variable {
    const struct mat_file *file;
    const char *name;
    size_t number;
    size_t size;       /* of its arrays */
    size_t parts_left; /* that have not been read */
    matvar_t *loaded;  /* or NULL */
};

/* A part of a variable, and the way to it. */
struct mat_part {
    struct mat_variable *variable;
    const struct mat_part *outer;
    size_t index;
    const char *name;
    struct shape shape;
    enum dtype dtype;
};

static void unload(void *object)
{
    struct mat_variable *variable = object;
    if (variable->loaded)
        budget_refund(variable->file->input->arena->budget, variable->size);
    Mat_VarFree(variable->loaded);
    variable->loaded = NULL;
}

static bool load(struct mat_variable *variable, struct error *err)
{
    struct input *input = variable->file->input;
    if (!budget_charge(input->arena->budget, variable->size, err)) {
        struct error cause = *err;
        error_set(err, "%s: it is read whole: %s", variable->name, cause.message);
        return error_hint(err, "%s", cause.hint);
    }
    mat_t *mat = mat_check_element(variable->file, &variable->file->elements[variable->number],
                                   variable->name, err)
                     ? open_file(input, err)
                     : NULL;
    for (size_t i = 0; mat && i < variable->number; i++)
        Mat_VarFree(Mat_VarReadNextInfo(mat));
    *complaint.message = '\0';
    matvar_t *loaded = mat ? Mat_VarReadNext(mat) : NULL;
    if (mat && check(loaded != NULL, variable->name, err)) {
        variable->loaded = loaded;
    } else {
        Mat_VarFree(loaded);
        budget_refund(input->arena->budget, variable->size);
    }
    if (mat)
        Mat_Close(mat);
    return variable->loaded != NULL;
}

/* Of a cell, or the fields of each struct in turn. */
static matvar_t *child_of(const matvar_t *parent, size_t index)
{
    return parent && parent->data && index < parent->nbytes / sizeof parent
               ? ((matvar_t **)parent->data)[index]
               : NULL;
}

static const matvar_t *find_part(const struct mat_part *part)
{
    return part->outer ? child_of(find_part(part->outer), part->index) : part->variable->loaded;
}

static bool with_part(const struct mat_part *part,
                      bool (*use)(const struct mat_part *, const matvar_t *, void *,
                                  struct error *),
                      void *context, struct error *err)
{
    struct mat_variable *variable = part->variable;
    plugin_enter(variable->file->input->name);
    bool is_used = (variable->loaded || load(variable, err)) &&
                   check(find_part(part) != NULL, part->name, err) &&
                   use(part, find_part(part), context, err);
    if (is_used && --variable->parts_left == 0)
        unload(variable);
    plugin_leave();
    return is_used;
}

static bool copy_numbers(const struct mat_part *part, const matvar_t *array, void *filling,
                         struct error *err)
{
    size_t count = (size_t)shape_count(&part->shape), size = dtype_size(dtype_real(part->dtype));
    const mat_complex_split_t *split = array->data;
    if (!check(array->data && array->nbytes == count * size &&
                   (!array->isComplex || (split->Re && split->Im)),
               part->name, err))
        return false;
    if (!dtype_is_complex(part->dtype))
        return filling_append(filling, array->data, count * size, err);
    char pairs[STEP_COUNT * DTYPE_MAX_SIZE], *end = pairs;
    for (size_t i = 0; i < count; i++) {
        end = mempcpy(mempcpy(end, (char *)split->Re + i * size, size),
                      (char *)split->Im + i * size, size);
        if ((end == pairs + sizeof pairs || i + 1 == count) &&
            !filling_append(filling, pairs, (size_t)(end - pairs), err))
            return false;
        end = end == pairs + sizeof pairs ? pairs : end;
    }
    return true;
}

static bool decode_numbers(void *part, struct filling *filling, struct error *err)
{
    return with_part(part, copy_numbers, filling, err);
}

/* False unless the array has that many characters. `bytes` are its own, with NULs after them. */
static bool widen(const matvar_t *array, const char *bytes, size_t count, uint32_t *characters)
{
    size_t unit = array->data_type == MAT_T_UTF8 ? 0 : Mat_SizeOf(array->data_type), at = 0;
    for (size_t i = 0; i < count; i++) {
        /* MATLAB has saved blank text without its characters. */
        characters[i] = array->nbytes == 0 ? ' ' : 0;
        if (array->nbytes == 0)
            continue;
        if (unit > sizeof *characters || at + (unit ? unit : 1) > array->nbytes)
            return false;
        size_t size = unit ? unit : (size_t)size_max(utf8_decode(bytes + at, &characters[i]), 0);
        memcpy(&characters[i], bytes + at, unit);
        if (size == 0)
            return false;
        at += size;
    }
    return true;
}

static bool copy_text(const struct mat_part *part, const matvar_t *array, void *words,
                      struct error *err)
{
    struct arena scratch = {.budget = part->variable->file->input->arena->budget};
    size_t count = (size_t)shape_count(&part->shape);
    uint32_t *characters = arena_alloc(&scratch, count, sizeof *characters, err);
    const char *bytes = array->data ? arena_copy(&scratch, array->data, array->nbytes, err) : "";
    bool is_copied =
        characters && bytes &&
        check((array->nbytes == 0 || array->data) && widen(array, bytes, count, characters),
              part->name, err) &&
        mat_add_rows(part->name, scratch.budget, characters, &part->shape, words, err);
    arena_release(&scratch);
    return is_copied;
}

static bool read_text(void *part, struct words *words, struct error *err)
{
    return with_part(part, copy_text, words, err);
}

/* DTYPE_COUNT unless it is numeric. */
static enum dtype dtype_of(const matvar_t *array)
{
    static const enum dtype dtypes[] = {DTYPE_F64, DTYPE_F32, DTYPE_I8,  DTYPE_U8,  DTYPE_I16,
                                        DTYPE_U16, DTYPE_I32, DTYPE_U32, DTYPE_I64, DTYPE_U64};
    if (array->class_type < MAT_C_DOUBLE || array->class_type > MAT_C_UINT64)
        return DTYPE_COUNT;
    enum dtype dtype = dtypes[array->class_type - MAT_C_DOUBLE];
    if (array->isComplex)
        return dtype == DTYPE_F64 ? DTYPE_C128 : dtype == DTYPE_F32 ? DTYPE_C64 : DTYPE_COUNT;
    return array->isLogical && dtype == DTYPE_U8 ? DTYPE_BOOL : dtype;
}

/* MATLAB stores numbers in a narrower type if that holds them all, and the library widens them. */
static bool describe_numbers(struct mat_part *part, struct data *data, struct error *err)
{
    static const enum matio_types types[DTYPE_COUNT] = {
        MAT_T_UINT8, MAT_T_INT8,   MAT_T_INT16,  MAT_T_INT32,  MAT_T_INT64,
        MAT_T_UINT8, MAT_T_UINT16, MAT_T_UINT32, MAT_T_UINT64, [DTYPE_F32] = MAT_T_SINGLE,
        MAT_T_DOUBLE};
    struct mat_variable *variable = part->variable;
    struct input *input = variable->file->input;
    const struct mat_element *element = &variable->file->elements[variable->number];
    struct element_format storage = {.dtype = part->dtype};
    int64_t count = shape_count(&part->shape);
    bool is_made;
    if (!part->outer && element->numbers_start > 0 && element->numbers_type == types[part->dtype] &&
        count * (int64_t)dtype_size(part->dtype) <= input->size - element->numbers_start) {
        storage.big_endian = variable->file->big_endian;
        is_made = stored_tensor(&(struct medium){part->name, .input = input},
                                element->numbers_start, storage, &part->shape, data, err);
    } else {
        variable->parts_left += count > 0;
        is_made = deferred_tensor(input, part->name, storage, &part->shape, decode_numbers, part,
                                  data, err);
    }
    data->fortran_order = part->shape.rank > 1;
    return is_made;
}

static bool describe(struct mat_part model, matvar_t *array, const struct tree_place *place,
                     struct data *data, struct error *err);

static bool describe_fields(const struct mat_part *part, matvar_t *array, size_t number,
                            const struct tree_place *place, struct data *record, struct error *err)
{
    struct arena *arena = part->variable->file->input->arena;
    size_t count = Mat_VarGetNumberOfFields(array);
    char *const *keys = Mat_VarGetStructFieldnames(array);
    record->kind = DATA_RECORD;
    for (size_t i = 0, index = number * count; i < count; i++, index++) {
        struct tree_place below;
        const char *key = keys ? keys[i] : NULL;
        struct data *item = check(key, place->name, err) ? tree_add(arena, record, key, err) : NULL;
        if (!item || !tree_descend(arena, place, key, &below, err) ||
            !describe((struct mat_part){part->variable, part, .index = index},
                      child_of(array, index), &below, item, err))
            return false;
    }
    return true;
}

static bool describe_items(const struct mat_part *part, matvar_t *array,
                           const struct tree_place *place, struct data *list, struct error *err)
{
    struct arena *arena = part->variable->file->input->arena;
    size_t count = (size_t)shape_count(&part->shape);
    if (array->class_type == MAT_C_STRUCT && count == 1)
        return describe_fields(part, array, 0, place, list, err);
    list->kind = DATA_LIST;
    if (!(list->items = arena_alloc(arena, count, sizeof *list->items, err)))
        return false;
    for (size_t i = 0; i < count; list->count = ++i) {
        struct tree_place below;
        if (!tree_descend_to_item(arena, place, i, &below, err) ||
            !(array->class_type == MAT_C_STRUCT
                  ? describe_fields(part, array, i, &below, &list->items[i], err)
                  : describe((struct mat_part){part->variable, part, .index = i},
                             child_of(array, i), &below, &list->items[i], err)))
            return false;
    }
    return mat_arrange(arena, &part->shape, list, err);
}

/* What is left out of a cell or a struct is an empty matrix. */
static bool describe(struct mat_part model, matvar_t *array, const struct tree_place *place,
                     struct data *data, struct error *err)
{
    struct input *input = model.variable->file->input;
    if (!array || array->class_type == MAT_C_EMPTY)
        return tree_tensor(input->arena, place->name, DTYPE_F64, &(struct shape){.rank = 2}, "",
                           data, err);
    for (int axis = 0; array->dims && axis < array->rank; axis++)
        if (!stored_add_axis(place->name, &model.shape, array->dims[axis], err))
            return false;
    model.name = place->name;
    model.dtype = dtype_of(array);
    struct mat_part *part = arena_copy(input->arena, &model, sizeof model, err);
    struct shape rows = mat_text_shape(&model.shape);
    if (!part)
        return false;
    if (array->class_type == MAT_C_CELL || array->class_type == MAT_C_STRUCT)
        return describe_items(part, array, place, data, err);
    if (array->class_type == MAT_C_CHAR && model.shape.rank == 2) {
        model.variable->parts_left++;
        return words_tensor(input, place->name, &rows, read_text, part, data, err);
    }
    return model.dtype != DTYPE_COUNT
               ? describe_numbers(part, data, err)
               : tree_refuse_type(
                     input->arena, place->name,
                     array->class_type == MAT_C_SPARSE ? "a sparse matrix"
                     : array->isComplex
                         ? "made of complex integers"
                         : "a MATLAB object or function, or text of more than two axes",
                     data, err);
}

/* The bytes that loading it takes, up to more than any budget. */
static size_t measure(const matvar_t *array, int depth)
{
    static const size_t most = (size_t)1 << 56;
    if (!array || depth > TREE_DEPTH_MAX)
        return 0;
    bool has_children = array->class_type == MAT_C_CELL || array->class_type == MAT_C_STRUCT;
    size_t size = has_children || array->class_type == MAT_C_SPARSE ? 0
                  : dtype_of(array) == DTYPE_COUNT                  ? sizeof(uint32_t)
                                                                    : dtype_size(dtype_of(array));
    for (int axis = 0; array->dims && axis < array->rank; axis++)
        size = __builtin_mul_overflow(size, array->dims[axis], &size) || size > most ? most : size;
    for (size_t i = 0;
         has_children && array->data && size < most && i < array->nbytes / sizeof array; i++)
        size += measure(child_of(array, i), depth + 1);
    return size;
}

/* It counts as a part while it is described, so that its strings do not each load it. */
static bool add_variable(const struct mat_file *file, size_t number, matvar_t *array,
                         struct data *record, struct error *err)
{
    struct input *input = file->input;
    struct tree_place top = tree_top(input), place;
    const char *key = array->name && *array->name
                          ? array->name
                          : arena_print(input->arena, err, "variable %zu", number + 1);
    struct data *item = key ? tree_add(input->arena, record, key, err) : NULL;
    struct mat_variable *variable =
        item ? arena_alloc(input->arena, 1, sizeof *variable, err) : NULL;
    if (!variable || !tree_descend(input->arena, &top, key, &place, err))
        return false;
    *variable = (struct mat_variable){file, place.name, number, measure(array, 0), .parts_left = 1};
    bool is_added =
        !tree_wants(input, place.path) ||
        (arena_defer(input->arena, unload, variable, err) &&
         ((check(true, place.name, err) &&
           describe((struct mat_part){.variable = variable}, array, &place, item, err)) ||
          tree_refuse(input->arena, item, REFUSED_DAMAGE, err)));
    variable->parts_left--;
    *complaint.message = '\0';
    unload(variable);
    return is_added;
}

static bool read_file(const struct mat_file *file, struct data *data, struct error *err)
{
    plugin_enter(file->input->name);
    mat_t *mat = open_file(file->input, err);
    bool is_read = mat != NULL;
    data->kind = DATA_RECORD;
    for (size_t i = 0; is_read && i < file->count; i++) {
        matvar_t *array = Mat_VarReadNextInfo(mat);
        is_read =
            array ? add_variable(file, i, array, data, err) : check(false, file->input->name, err);
        Mat_VarFree(array);
    }
    if (mat)
        Mat_Close(mat);
    plugin_leave();
    return is_read;
}

static const struct matio_calls calls = {read_file};
PLUGIN_EXPORT(calls);
