/* Groups, variables and attributes. */
#include <netcdf.h>
#include <netcdf_mem.h>

#include "base/sizes.h"
#include "io/chunks/chunks.h"
#include "io/deferred.h"
#include "io/netcdf/libnetcdf/calls.h"
#include "io/plugin.h"
#include "io/tree.h"
#include "io/watchdog.h"
#include "io/words.h"

/* The name in HDF5 of a variable that shares its own with a dimension that it does not span. */
#define CLASHING_PREFIX "_nc4_non_coord_"

static enum dtype dtype_of(nc_type type)
{
    static const enum dtype dtypes[] = {DTYPE_COUNT, DTYPE_I8,  DTYPE_COUNT, DTYPE_I16,
                                        DTYPE_I32,   DTYPE_F32, DTYPE_F64,   DTYPE_U8,
                                        DTYPE_U16,   DTYPE_U32, DTYPE_I64,   DTYPE_U64};
    return type >= 0 && (size_t)type < COUNT_OF(dtypes) ? dtypes[type] : DTYPE_COUNT;
}

static bool check(int status, const char *name, struct error *err)
{
    return status == NC_NOERR ||
           error_set(err, "%s: truncated, corrupt or not NetCDF: %s", name, nc_strerror(status));
}

/* Calls `use` with the open file. The library never sees its name, which it could take for a URL.
 */
static bool with_file(const struct netcdf_file *file,
                      bool (*use)(void *context, int id, struct error *err), void *context,
                      struct error *err)
{
    struct input *input = file->input;
    struct input_alias alias = {.owns_fd = false};
    const char *bytes = file->twin ? input_bytes(input, err) : NULL;
    int id;
    if (file->twin ? !bytes : !input_make_alias(input, &alias, err))
        return false;
    plugin_enter(input->name);
    watchdog_mark();
    if (file->twin)
        file->silence();
    bool is_open =
        check(bytes ? nc_open_mem("input", NC_NOWRITE, (size_t)input->size, (void *)bytes, &id)
                    : nc_open(alias.path, NC_NOWRITE, &id),
              input->name, err);
    bool is_used = is_open && use(context, id, err);
    if (is_open)
        nc_close(id);
    plugin_leave();
    input_drop_alias(&alias);
    return is_used;
}

/* One that the library reads: strings, or numbers that it pads to a dimension that has grown. */
struct nc_variable {
    const struct netcdf_file *file;
    const char *name, *group;
    int id;
    nc_type type;
    struct shape shape;
    struct filling *filling;
    struct words *words;
};

static bool take_slab(const struct nc_variable *v, char *bytes, int64_t count, struct error *err)
{
    size_t width =
        v->type == NC_CHAR && v->shape.rank ? (size_t)v->shape.extent[v->shape.rank - 1] : 1;
    char **strings = (char **)bytes;
    bool is_taken = true;
    if (v->filling)
        return filling_append(v->filling, bytes, (size_t)count * dtype_size(dtype_of(v->type)),
                              err);
    for (size_t i = 0; is_taken && i < (size_t)count; i += width)
        is_taken = v->type == NC_CHAR
                       ? words_add(v->words, bytes + i, strnlen(bytes + i, width), err)
                       : words_add(v->words, strings[i], strings[i] ? strlen(strings[i]) : 0, err);
    if (v->type == NC_STRING)
        nc_free_string((size_t)count, strings);
    return is_taken;
}

static bool read_slabs(void *context, int root, struct error *err)
{
    const struct nc_variable *v = context;
    struct budget *budget = v->file->input->arena->budget;
    struct shape slab = chunks_slab(&v->shape, sizeof(double));
    int group = root;
    if (v->type == NC_CHAR && slab.rank > 0)
        slab.extent[slab.rank - 1] = v->shape.extent[slab.rank - 1];
    char *bytes = budget_alloc(budget, (size_t)shape_count(&slab) * sizeof(double), err);
    bool is_read =
        bytes && (!*v->group || check(nc_inq_grp_full_ncid(root, v->group, &group), v->name, err));
    for (int64_t done = 0, count; is_read && done < shape_count(&v->shape); done += count) {
        size_t start[RANK_MAX], extents[RANK_MAX];
        count = 1;
        for (int64_t axis = slab.rank, rest = done; axis-- > 0; rest /= v->shape.extent[axis]) {
            start[axis] = (size_t)(rest % v->shape.extent[axis]);
            count *=
                (int64_t)(extents[axis] = (size_t)size_min(
                              slab.extent[axis], v->shape.extent[axis] - (int64_t)start[axis]));
        }
        watchdog_mark();
        is_read = check(nc_get_vara(group, v->id, start, extents, bytes), v->name, err) &&
                  take_slab(v, bytes, count, err);
    }
    budget_free(budget, bytes);
    return is_read;
}

static bool decode_numbers(void *context, struct filling *filling, struct error *err)
{
    struct nc_variable *v = context;
    v->filling = filling;
    return with_file(v->file, read_slabs, v, err);
}

static bool read_strings(void *context, struct words *words, struct error *err)
{
    struct nc_variable *v = context;
    v->words = words;
    return with_file(v->file, read_slabs, v, err);
}

struct nc_group {
    const struct netcdf_file *file;
    int id;
    struct tree_place place;
    const struct data *twin;
    struct data *data;
};

struct nc_strings {
    size_t count;
    const char **strings;
};

static bool list_strings(void *context, struct words *words, struct error *err)
{
    const struct nc_strings *list = context;
    for (size_t i = 0; i < list->count; i++)
        if (!words_add(words, list->strings[i], strlen(list->strings[i]), err))
            return false;
    return true;
}

/* Takes over the strings, which are the library's. */
static bool keep_strings(struct input *input, const char *name, const struct shape *shape,
                         char **strings, struct data *value, struct error *err)
{
    struct nc_strings *list = arena_alloc(input->arena, 1, sizeof *list, err);
    size_t count = (size_t)shape_count(shape);
    for (size_t i = 0; i < count; i++) {
        char *string = strings[i];
        strings[i] = list ? arena_print(input->arena, err, "%s", string ? string : "") : NULL;
        list = strings[i] ? list : NULL;
        nc_free_string(1, &string);
    }
    if (list)
        *list = (struct nc_strings){count, (const char **)strings};
    return list && words_tensor(input, name, shape, list_strings, list, value, err);
}

static bool read_attribute(const struct nc_group *g, int id, const char *key, const char *name,
                           struct data *value, struct error *err)
{
    struct arena *arena = g->file->input->arena;
    nc_type type;
    size_t count;
    if (!check(nc_inq_att(g->id, id, key, &type, &count), name, err))
        return false;
    if (type > NC_STRING)
        return tree_refuse_type(
            arena, name, "described by an attribute of a type of the file's own", value, err);
    struct shape shape = {count != 1, {(int64_t)count}};
    char *bytes = arena_alloc(arena, count + 1, type == NC_CHAR ? 1 : sizeof(double), err);
    if (!bytes || !check(nc_get_att(g->id, id, key, bytes), name, err))
        return false;
    return type == NC_CHAR ? tree_string(arena, name, bytes, strlen(bytes), value, err)
           : type == NC_STRING
               ? keep_strings(g->file->input, name, &shape, (char **)bytes, value, err)
               : tree_tensor(arena, name, dtype_of(type), &shape, bytes, value, err);
}

static bool read_attributes(const struct nc_group *g, int id, const char *name, struct data *data,
                            struct error *err)
{
    struct arena *arena = g->file->input->arena;
    struct metadata *metadata = arena_alloc(arena, 1, sizeof *metadata, err);
    int count = 0;
    if (!(data->metadata = metadata) || !check(nc_inq_varnatts(g->id, id, &count), name, err))
        return false;
    for (int i = 0; i < count; i++) {
        char key[NC_MAX_NAME + 1];
        struct data value = {0};
        if (!check(nc_inq_attname(g->id, id, i, key), name, err) ||
            !read_attribute(g, id, key, name, &value, err) ||
            !tree_note(arena, metadata, key, &value, err))
            return false;
    }
    return true;
}

static bool take_shape(const struct nc_group *g, struct nc_variable *v, struct error *err)
{
    int rank, dimensions[RANK_MAX];
    if (!check(nc_inq_varndims(g->id, v->id, &rank), v->name, err))
        return false;
    if (rank > RANK_MAX)
        return error_set(err, "%s: the rank is over the limit of %d", v->name, RANK_MAX);
    if (!check(nc_inq_var(g->id, v->id, NULL, &v->type, NULL, dimensions, NULL), v->name, err))
        return false;
    for (size_t axis = 0, extent; axis < (size_t)rank; axis++)
        if (!check(nc_inq_dimlen(g->id, dimensions[axis], &extent), v->name, err) ||
            !stored_add_axis(v->name, &v->shape, extent, err))
            return false;
    return true;
}

static const struct data *find_twin(const struct nc_group *g, const char *key)
{
    char clashing[sizeof CLASHING_PREFIX + NC_MAX_NAME] = CLASHING_PREFIX;
    const struct data *twin =
        g->twin ? tree_find(g->twin, strncat(clashing, key, NC_MAX_NAME)) : NULL;
    return twin || !g->twin ? twin : tree_find(g->twin, key);
}

/* The last axis of characters runs along a string. */
static bool place_variable(const struct nc_group *g, struct nc_variable *model, struct data *data,
                           struct error *err)
{
    struct input *input = g->file->input;
    struct element_format storage = {dtype_of(model->type), .big_endian = !g->file->twin};
    const struct data *twin = find_twin(g, data->key);
    if (twin && (twin->kind == DATA_UNUSABLE || model->type > NC_STRING ||
                 (twin->source && !twin->dictionary && twin->source->dtype == storage.dtype &&
                  shape_equal(twin->shape, &model->shape)))) {
        const char *key = data->key;
        *data = *twin;
        data->key = key;
        return true;
    }
    if (model->type > NC_STRING ||
        (!g->file->twin && ((size_t)model->id >= g->file->count ||
                            !shape_equal(&g->file->layouts[model->id].shape, &model->shape))))
        return error_set(err, "%s: corrupt: its header contradicts itself", model->name);
    if (!g->file->twin && storage.dtype != DTYPE_COUNT)
        return stored_tensor_at(&(struct medium){model->name, .input = input},
                                &g->file->layouts[model->id], false, storage, data, err);
    struct nc_variable *v = arena_copy(input->arena, model, sizeof *model, err);
    struct shape shape = model->shape;
    shape.rank -= model->type == NC_CHAR && shape.rank > 0;
    return v &&
           (storage.dtype == DTYPE_COUNT
                ? words_tensor(input, v->name, &shape, read_strings, v, data, err)
                : deferred_tensor(input, v->name, storage, &shape, decode_numbers, v, data, err));
}

static bool add_variable(const struct nc_group *g, int id, struct error *err)
{
    struct input *input = g->file->input;
    struct tree_place place;
    char key[NC_MAX_NAME + 1];
    struct data *item = check(nc_inq_varname(g->id, id, key), g->place.name, err)
                            ? tree_add(input->arena, g->data, key, err)
                            : NULL;
    if (!item || !tree_descend(input->arena, &g->place, key, &place, err))
        return false;
    struct nc_variable v = {g->file, place.name, g->place.path, .id = id};
    watchdog_mark();
    return !tree_wants(input, place.path) ||
           (take_shape(g, &v, err) && place_variable(g, &v, item, err) &&
            read_attributes(g, id, v.name, item, err)) ||
           tree_refuse(input->arena, item, REFUSED_DAMAGE, err);
}

static bool read_group(void *context, int id, struct error *err)
{
    struct nc_group *g = context;
    struct arena *arena = g->file->input->arena;
    int variables = 0, groups = 0, *ids;
    g->id = id;
    g->data->kind = DATA_RECORD;
    if (!check(nc_inq_nvars(id, &variables), g->place.name, err) ||
        !check(nc_inq_grps(id, &groups, NULL), g->place.name, err) ||
        !(ids = arena_alloc(arena, (size_t)groups, sizeof *ids, err)) ||
        !check(nc_inq_grps(id, NULL, ids), g->place.name, err))
        return false;
    for (int i = 0; i < variables; i++)
        if (!add_variable(g, i, err))
            return false;
    for (int i = 0; i < groups; i++) {
        char key[NC_MAX_NAME + 1];
        struct nc_group inner = {.file = g->file};
        if (!check(nc_inq_grpname(ids[i], key), g->place.name, err) ||
            !(inner.data = tree_add(arena, g->data, key, err)) ||
            !tree_descend(arena, &g->place, key, &inner.place, err))
            return false;
        inner.twin = find_twin(g, key);
        if (!read_group(&inner, ids[i], err))
            return false;
    }
    return read_attributes(g, NC_GLOBAL, g->place.name, g->data, err);
}

static bool read_file(const struct netcdf_file *file, struct data *data, struct error *err)
{
    return with_file(file, read_group,
                     &(struct nc_group){file, 0, tree_top(file->input), file->twin, data}, err);
}

static const struct netcdf_calls calls = {read_file};
PLUGIN_EXPORT(calls);
