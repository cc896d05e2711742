/* Storages, and the calls that rebuild tensors from them. */
#include <inttypes.h>

#include "base/spelling.h"
#include "io/pt/checkpoint.h"
#include "io/pt/types.h"
#include "tensor/recipe.h"

/* A persistent id is ("storage", class, key, device, count), and in the legacy form then a view,
 * which is None or (key, offset, count). */
enum { ID_WORD, ID_CLASS, ID_KEY, ID_DEVICE, ID_COUNT, ID_VIEW };

/* The arguments of _rebuild_tensor_v2. In _v3 the dtype comes before the flags. */
enum {
    TENSOR_STORAGE,
    TENSOR_OFFSET,
    TENSOR_SHAPE,
    TENSOR_STRIDES,
    TENSOR_GRADIENT,
    TENSOR_HOOKS,
    TENSOR_FLAGS
};

enum { WRAPPERS_MAX = 4 };

static bool is_count(const struct pickled *object)
{
    return object->kind == PICKLED_INTEGER && object->integer >= 0;
}

static bool is_storage(const struct pickled *object)
{
    const struct pickled *id = object->kind == PICKLED_PERSISTENT ? object->arguments : NULL;
    return id && id->kind == PICKLED_TUPLE && id->count > ID_COUNT &&
           pickled_is(id->items[ID_WORD], PICKLED_STRING, "storage") &&
           id->items[ID_CLASS]->kind == PICKLED_GLOBAL &&
           id->items[ID_KEY]->kind == PICKLED_STRING && is_count(id->items[ID_COUNT]);
}

/* DTYPE_COUNT unless the object is torch.NAME or torch.cuda.NAME, for one of those names. */
static enum dtype dtype_named(const struct pickled *object, const char *(*name_of)(enum dtype))
{
    enum dtype dtype = 0;
    if (object->kind != PICKLED_GLOBAL || strncmp(object->text, "torch.", strlen("torch.")) != 0)
        return DTYPE_COUNT;
    const char *name = strrchr(object->text, '.') + 1;
    while (dtype < DTYPE_COUNT && !(name_of(dtype) && strcmp(name, name_of(dtype)) == 0))
        dtype++;
    return dtype;
}

static int64_t element_size_of(const struct pickled *class)
{
    enum dtype dtype = dtype_named(class, pt_storage_name);
    if (dtype != DTYPE_COUNT)
        return (int64_t)dtype_size(dtype);
    if (strcmp(class->text, "torch.QInt32Storage") == 0)
        return sizeof(int32_t);
    return spelling_is_among(class->text,
                             "torch.storage.UntypedStorage torch.UntypedStorage torch.QInt8Storage "
                             "torch.QUInt8Storage torch.QUInt4x2Storage torch.QUInt2x4Storage");
}

static bool has_key(const void *storage, const void *key)
{
    return strcmp(((const struct pt_storage *)storage)->key, key) == 0;
}

struct pt_storage *checkpoint_find_storage(const struct checkpoint *c, const char *key)
{
    return table_find(&c->storages, table_hash(0, key, strlen(key)), has_key, key);
}

bool checkpoint_list_storages(struct checkpoint *c, const struct pickle *pickle)
{
    for (const struct pickled *each = pickle->last_persistent; each; each = each->earlier) {
        if (!is_storage(each))
            continue;
        struct pickled **id = each->arguments->items;
        struct pt_storage model = {id[ID_KEY]->text, .element_size = element_size_of(id[ID_CLASS])};
        if (checkpoint_find_storage(c, model.key))
            continue;
        if (__builtin_mul_overflow(id[ID_COUNT]->integer, model.element_size, &model.size))
            return error_set(c->err, "%s: corrupt: a storage is too large", c->input->name);
        struct pt_storage *storage = arena_copy(&c->scratch, &model, sizeof model, c->err);
        if (!storage || !table_add(&c->storages, &c->scratch,
                                   table_hash(0, model.key, strlen(model.key)), storage, c->err))
            return false;
    }
    return true;
}

static bool fail_arguments(const struct checkpoint *c, const char *name)
{
    return error_set(c->err, "%s: corrupt: its storage, offset, shape and strides make no tensor",
                     name);
}

/* In elements. `end` is one past the last that it has. */
static bool take_layout(const struct checkpoint *c, struct pickled *const *x, const char *name,
                        struct layout *layout, int64_t *end)
{
    const struct pickled *shape = x[TENSOR_SHAPE], *strides = x[TENSOR_STRIDES],
                         *id = x[TENSOR_STORAGE]->arguments;
    const struct pickled *view = id->count > ID_VIEW ? id->items[ID_VIEW] : NULL;
    bool has_view = view && view->kind != PICKLED_NONE;
    if (!is_count(x[TENSOR_OFFSET]) || shape->kind != PICKLED_TUPLE ||
        strides->kind != PICKLED_TUPLE || shape->count != strides->count ||
        (has_view && (view->count < 2 || !is_count(view->items[1]))) ||
        __builtin_add_overflow(x[TENSOR_OFFSET]->integer, has_view ? view->items[1]->integer : 0,
                               &layout->access.offset) ||
        __builtin_add_overflow(layout->access.offset, 1, end))
        return fail_arguments(c, name);
    for (size_t axis = 0; axis < shape->count; axis++) {
        int64_t reach;
        if (!is_count(shape->items[axis]) || !is_count(strides->items[axis]))
            return fail_arguments(c, name);
        int64_t extent = shape->items[axis]->integer,
                stride = extent > 1 ? strides->items[axis]->integer : 0;
        if (!stored_add_axis(name, &layout->shape, (uint64_t)extent, c->err))
            return false;
        layout->access.stride[axis] = stride;
        if (__builtin_mul_overflow(extent - 1, stride, &reach) ||
            __builtin_add_overflow(*end, reach, end))
            return fail_arguments(c, name);
    }
    return true;
}

static bool view_storage(struct checkpoint *c, struct pt_storage *storage, enum dtype dtype,
                         struct layout layout, int64_t end, const char *name, struct data *data)
{
    struct recipes r = {c->input->arena, c->err};
    int64_t size = (int64_t)dtype_size(dtype), first = layout.access.offset;
    if (shape_count(&layout.shape) == 0)
        return tree_tensor(r.arena, name, dtype, &layout.shape, "", data, c->err);
    if (end > storage->size / size)
        return error_set(
            c->err, "%s: corrupt: it needs %" PRId64 " elements of a storage that has %" PRId64,
            name, end, storage->size / size);
    if (!storage->medium.input && !c->locate(c, storage, name))
        return false;
    struct medium medium = storage->medium;
    struct shape flat = {1, {end - first}};
    bool is_run = layout_is_run(&layout);
    medium.name = name;
    layout.access.offset = 0;
    return stored_tensor(&medium, storage->offset + first * size,
                         (struct element_format){dtype, .big_endian = c->big_endian},
                         is_run ? &layout.shape : &flat, data, c->err) &&
           (is_run || recipe_apply(&r, recipe_view(&r, recipe_of(&r, data), &layout), name, dtype,
                                   &layout.shape, data));
}

static bool apply_flags(struct checkpoint *c, const struct pickled *flags, struct data *data)
{
    struct recipes r = {c->input->arena, c->err};
    for (size_t i = 0; flags->kind == PICKLED_DICT && i < flags->count; i += 2) {
        const struct source *source = data->source;
        bool negates = pickled_is(flags->items[i], PICKLED_STRING, "neg");
        if (!negates && !pickled_is(flags->items[i], PICKLED_STRING, "conj"))
            return tree_refuse_type(r.arena, source->name, "a tensor with an unknown flag", data,
                                    c->err);
        if (flags->items[i + 1]->kind != PICKLED_BOOL || i > 2 || source->dtype == DTYPE_BOOL)
            return fail_arguments(c, source->name);
        if (!flags->items[i + 1]->integer || (!negates && !dtype_is_complex(source->dtype)))
            continue;
        const struct recipe *x = recipe_of(&r, data);
        x = negates ? recipe_cast(&r, recipe_unary(&r, OP_NEGATE, x), source->dtype)
                    : recipe_binary(&r, OP_COMPLEX, recipe_unary(&r, OP_REAL, x),
                                    recipe_unary(&r, OP_NEGATE, recipe_unary(&r, OP_IMAG, x)));
        if (!recipe_apply(&r, x, source->name, source->dtype, data->shape, data))
            return false;
    }
    return true;
}

static bool rebuild(struct checkpoint *c, const struct pickled *arguments, bool names_dtype,
                    const char *name, struct data *data)
{
    struct pickled *const *x = arguments->items;
    size_t flags = TENSOR_FLAGS + names_dtype;
    struct layout layout = {0};
    int64_t end;
    if (arguments->count <= (names_dtype ? TENSOR_FLAGS : TENSOR_STRIDES) ||
        !is_storage(x[TENSOR_STORAGE]))
        return fail_arguments(c, name);
    struct pickled *const *id = x[TENSOR_STORAGE]->arguments->items;
    const struct pickled *type = names_dtype ? x[TENSOR_FLAGS] : id[ID_CLASS];
    enum dtype dtype = dtype_named(type, names_dtype ? pt_dtype_name : pt_storage_name);
    if (dtype == DTYPE_COUNT) {
        error_set(c->err, "%s is a tensor of %s, which is not read", name,
                  type->kind == PICKLED_GLOBAL ? type->text : "no known type");
        return tree_refuse(c->input->arena, data, REFUSED_TYPE, c->err);
    }
    return take_layout(c, x, name, &layout, &end) &&
           view_storage(c, checkpoint_find_storage(c, id[ID_KEY]->text), dtype, layout, end, name,
                        data) &&
           (arguments->count <= flags || apply_flags(c, x[flags], data));
}

bool checkpoint_tensor(struct checkpoint *c, const struct pickled *call, const char *name,
                       struct data *data, bool *done)
{
    const struct pickled *callee = call->callee, *arguments = call->arguments;
    *done = false;
    for (int i = 0;
         i < WRAPPERS_MAX && callee->kind == PICKLED_GLOBAL && arguments->kind == PICKLED_TUPLE;
         i++) {
        struct pickled *const *x = arguments->items;
        bool names_dtype = strcmp(callee->text, "torch._utils._rebuild_tensor_v3") == 0;
        if (names_dtype ||
            spelling_is_among(callee->text,
                              "torch._utils._rebuild_tensor torch._utils._rebuild_tensor_v2")) {
            *done = true;
            return rebuild(c, arguments, names_dtype, name, data) ||
                   tree_refuse(c->input->arena, data, REFUSED_DAMAGE, c->err);
        }
        if (arguments->count > 0 && x[0]->kind == PICKLED_CALL &&
            spelling_is_among(
                callee->text,
                "torch._utils._rebuild_parameter torch._utils._rebuild_parameter_with_state")) {
            callee = x[0]->callee;
            arguments = x[0]->arguments;
        } else if (arguments->count > 2 &&
                   strcmp(callee->text, "torch._tensor._rebuild_from_type_v2") == 0 &&
                   pickled_is(x[1], PICKLED_GLOBAL, "torch.Tensor")) {
            callee = x[0];
            arguments = x[2];
        } else {
            break;
        }
    }
    return true;
}
