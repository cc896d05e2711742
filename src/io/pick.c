/* Picking a member, and applying a dtype and a shape. */
#include "io/pick.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/spelling.h"
#include "io/request.h"
#include "io/tree.h"

static bool check_usable(const struct data *data, struct error *err)
{
    if (data->kind != DATA_UNUSABLE)
        return true;
    error_set(err, "%s", data->reason);
    return data->hint && error_hint(err, "%s", data->hint);
}

static const char *const kind_names[] = {
    [DATA_DENSE] = "a tensor",  [DATA_RAGGED] = "a tensor with null or lists of unequal length",
    [DATA_NULL] = "null",       [DATA_LIST] = "a list",
    [DATA_RECORD] = "a record", [DATA_STRING] = "a string",
};

/* A table keeps its index. */
static bool keep_matches(const struct input *input, const char *pattern, struct data *data,
                         struct error *err)
{
    size_t count = data->has_index;
    for (size_t i = count; i < data->count; i++)
        if (fnmatch(pattern, data->items[i].key, FNM_NOESCAPE) == 0)
            data->items[count++] = data->items[i];
    data->count = count;
    data->is_selection = true;
    return count > data->has_index ||
           error_set(err, "%s: no member matches '%s'", input->name, input->request.member) ||
           error_hint(err, "the program 'keys(x)' lists the members");
}

/* The item that a path begins with, and what is left of the path. A key may have a '/' itself, and
 * the longest wins. */
static const struct data *find_step(const struct data *data, const char *path, const char **rest)
{
    const struct data *found = NULL;
    if (data->kind == DATA_LIST && *path >= '0' && *path <= '9') {
        unsigned long long index = strtoull(path, (char **)rest, 10);
        return index < data->count && (!**rest || **rest == '/') ? &data->items[index] : NULL;
    }
    for (size_t i = 0; data->kind == DATA_RECORD && i < data->count; i++) {
        const struct data *item = &data->items[i];
        const char *end = path + strlen(item->key);
        if (strncmp(path, item->key, strlen(item->key)) == 0 &&
            (!*end || (*end == '/' && (item->count > 0 || item->kind == DATA_UNUSABLE))) &&
            (!found || end > *rest)) {
            found = item;
            *rest = end;
        }
    }
    return found;
}

/* A member without metadata of its own has that of what holds it. */
static bool pick_member(const struct input *input, const char *path, struct data *data,
                        struct error *err)
{
    const char *member = input->request.member, *rest;
    const struct data *item = find_step(data, path, &rest);
    if (item) {
        const struct metadata *metadata = item->metadata ? item->metadata : data->metadata;
        *data = *item;
        data->key = NULL;
        data->metadata = metadata;
        return check_usable(data, err) &&
               (!*rest || !rest[1] || pick_member(input, rest + 1, data, err));
    }
    if (data->kind != DATA_RECORD)
        return error_set(err, "%s: cannot pick '#%s': the file holds %s%s, not a record",
                         input->name, member, kind_names[data->kind],
                         path == member ? "" : " there");
    if (path == member && *path == '/' && find_step(data, path + 1, &rest))
        return pick_member(input, path + 1, data, err);
    if (input_request_has_pattern(&input->request))
        return keep_matches(input, path, data, err);
    struct spelling spelling = {.word = path};
    for (size_t i = 0; i < data->count; i++)
        spelling_offer(&spelling, data->items[i].key);
    error_set(err, "%s: there is no member '%s'", input->name, member);
    error_hint(err, "the program 'keys(x)' lists the members");
    return spelling_hint(&spelling, err);
}

/* Fills in the extent of -1, if any. False unless the shape then has the source's size. */
static bool fit_shape(struct shape *shape, const struct source *source)
{
    int64_t bytes, *unknown = NULL;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->extent[axis] == -1) {
            unknown = &shape->extent[axis];
            *unknown = 1;
        }
    }
    if (!shape_bytes(shape, source->dtype, &bytes) || (unknown && bytes == 0))
        return false;
    if (unknown)
        *unknown = source->count / shape_count(shape);
    return shape_count(shape) == source->count;
}

static bool apply_shape(const struct input *input, struct data *data, struct error *err)
{
    const struct shape *asked = &input->request.shape;
    if (data->kind != DATA_DENSE)
        return error_set(err, "%s: a shape is given, but the file holds %s, not one dense tensor",
                         input->name, kind_names[data->kind]);
    struct shape *shape = arena_copy(input->arena, asked, sizeof *asked, err);
    if (!shape)
        return false;
    if (!fit_shape(shape, data->source))
        return error_set(err, "%s: its %" PRId64 " elements, of shape %s, do not fit the shape %s",
                         input->name, data->source->count, shape_text(data->shape).text,
                         shape_text(asked).text);
    if (data->fortran_order && !shape_equal(shape, data->shape)) {
        error_set(err, "%s: the file states the shape %s in Fortran order, not %s", input->name,
                  shape_text(data->shape).text, shape_text(shape).text);
        return error_hint(err, "use reshape in the program");
    }
    data->shape = shape;
    return true;
}

static bool check_types(const struct input *input, struct data *data, struct error *err)
{
    for (size_t i = 0; i < data->count; i++)
        if (!check_types(input, &data->items[i], err))
            return false;
    return !data->source || data->dictionary || data->is_number ||
           request_check_type(&input->request, data->source->name, data->source->dtype, err) ||
           tree_refuse(input->arena, data, REFUSED_TYPE, err);
}

bool pick_requested(const struct input *input, bool states_types, struct data *data,
                    struct error *err)
{
    const struct input_request *request = &input->request;
    return check_usable(data, err) &&
           (!request->member || pick_member(input, request->member, data, err)) &&
           (!states_types || !request->has_dtype || check_types(input, data, err)) &&
           check_usable(data, err) && (!request->has_shape || apply_shape(input, data, err));
}
