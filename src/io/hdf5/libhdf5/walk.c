/* Groups, links and attributes. A damaged object makes only itself unusable. */
#include "io/hdf5/libhdf5/walk.h"

#include "io/beside.h"
#include "io/hdf5/libhdf5/arrays.h"
#include "io/watchdog.h"

enum {
    OBJECTS_MAX = 4000000, /* links could make any number of them */
    MARKED_LINKS_MAX = 16  /* that are searched for the marks of NetCDF */
};

struct h5_walk {
    struct input *input;
    enum hdf5_dialect dialect;
    struct error *err;
    struct h5_file *files;
    hid_t link_access;
    int objects;
    bool is_over; /* the error is one of the whole file */
};

/* An object that is open, within those that lead to it. */
struct h5_object {
    struct h5_walk *walk;
    const struct h5_object *outer;
    struct h5_file *file;
    hid_t id;
    hobj_ref_t reference;
    struct tree_place place;
    struct data *data;
    struct metadata *metadata;
    bool has_failed; /* in a callback, which has set the error */
};

static bool read_object(struct h5_object *object);

static bool refuse(const struct h5_object *object, const char *what)
{
    return tree_refuse_type(object->walk->input->arena, object->place.name, what, object->data,
                            object->walk->err);
}

static bool fail(const struct h5_object *object)
{
    return !object->has_failed &&
           h5_fail(&object->file->bytes, object->place.name, object->walk->err);
}

static bool read_array(const struct h5_object *object, struct h5_array *array,
                       const struct tree_place *place, struct data *data)
{
    struct h5_walk *walk = object->walk;
    bool is_null;
    return h5_take_shape(array, &is_null, walk->err) &&
           (is_null ||
            h5_array_data(array, walk->dialect == HDF5_OF_MATLAB, place, data, walk->err));
}

static herr_t visit_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
    struct h5_object *object = context;
    struct arena *arena = object->walk->input->arena;
    struct error *err = object->walk->err;
    struct tree_place place = {
        arena_print(arena, err, "%s (its attribute %s)", object->place.name, name), "", 1};
    struct h5_array array = {object->file, place.name, H5Aopen(owner, name, H5P_DEFAULT),
                             object->reference,
                             .attribute = arena_copy(arena, name, strlen(name), err)};
    struct data value = {.kind = DATA_NULL};
    (void)info;
    place.path = place.name;
    watchdog_mark();
    object->has_failed = !place.name || !array.attribute ||
                         !(read_array(object, &array, &place, &value) ||
                           tree_refuse(arena, &value, REFUSED_DAMAGE, err)) ||
                         !tree_note(arena, object->metadata, name, &value, err);
    H5Aclose(array.id);
    return object->has_failed ? -1 : 0;
}

/* As h5py has it: in the order of their making, if the file has kept that. */
static H5_index_t order_of(const struct h5_object *object, herr_t (*get_order)(hid_t, unsigned *))
{
    hid_t creation = H5Iget_type(object->id) == H5I_GROUP ? H5Gget_create_plist(object->id)
                                                          : H5Dget_create_plist(object->id);
    unsigned flags = 0;
    get_order(creation, &flags);
    H5Pclose(creation);
    return flags & H5P_CRT_ORDER_TRACKED ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
}

static bool read_attributes(struct h5_object *object)
{
    struct h5_walk *walk = object->walk;
    if (walk->dialect == HDF5_OF_NETCDF)
        return true;
    object->data->metadata = object->metadata =
        arena_alloc(walk->input->arena, 1, sizeof *object->metadata, walk->err);
    if (!object->metadata || H5Aiterate2(object->id, order_of(object, H5Pget_attr_creation_order),
                                         H5_ITER_INC, NULL, visit_attribute, object) >= 0)
        return object->metadata != NULL;
    /* What is wrong with them blocks no tensor. */
    fail(object);
    *object->metadata =
        (struct metadata){.problem = arena_print(walk->input->arena, walk->err,
                                                 "%s, in its attributes", walk->err->message)};
    return object->metadata->problem != NULL;
}

/* Takes over the id, which is negative if opening has failed. */
static bool enter_object(struct h5_object *object, hid_t id)
{
    object->id = id;
    bool is_read = id >= 0 ? read_object(object) : fail(object);
    H5Oclose(id);
    return is_read;
}

static bool settle(struct h5_object *object, bool is_read)
{
    struct h5_walk *walk = object->walk;
    return is_read || (!walk->is_over &&
                       tree_refuse(walk->input->arena, object->data, REFUSED_DAMAGE, walk->err));
}

/* The library would follow a link to another file by itself, wherever it leads. */
static herr_t forbid_link(const char *parent, const char *group, const char *file, const char *path,
                          unsigned *flags, hid_t access, void *context)
{
    (void)parent;
    (void)group;
    (void)file;
    (void)path;
    (void)flags;
    (void)access;
    (void)context;
    return -1;
}

static bool follow_to_file(struct h5_object *object, hid_t group, const char *name, size_t size)
{
    struct h5_walk *walk = object->walk;
    char *value = arena_alloc(walk->input->arena, size + 1, 1, walk->err);
    const char *file_name, *path;
    struct input *input;
    if ((walk->is_over = walk->dialect != HDF5_PLAIN))
        return error_set(walk->err, "%s is a link to another file, which only --from hdf5 follows",
                         object->place.name);
    if (!value || (H5Lget_val(group, name, value, size, H5P_DEFAULT) < 0 && !fail(object)) ||
        (H5Lunpack_elink_val(value, size, NULL, &file_name, &path) < 0 && !fail(object)) ||
        !beside_open(object->file->bytes.input, file_name, &input, walk->err))
        return false;
    struct h5_file *file = walk->files;
    while (file && (file->bytes.input->status.st_ino != input->status.st_ino ||
                    file->bytes.input->status.st_dev != input->status.st_dev))
        file = file->next;
    if (!file && (file = h5_file_create(input, walk->err))) {
        file->next = walk->files;
        walk->files = file;
    }
    if (!file || !h5_file_enter(object->file = file, walk->err))
        return false;
    bool is_read = enter_object(object, H5Oopen(file->id, path, walk->link_access));
    h5_file_leave(file);
    return is_read;
}

static bool follow_link(struct h5_object *object, hid_t group, const char *name,
                        const H5L_info_t *info)
{
    if (info->type == H5L_TYPE_EXTERNAL)
        return follow_to_file(object, group, name, info->u.val_size);
    hid_t id = H5Oopen(group, name, object->walk->link_access);
    return id < 0 && info->type != H5L_TYPE_HARD
               ? refuse(object, "a link that leads to no object of this file")
               : enter_object(object, id);
}

static bool is_wanted(const struct h5_object *object)
{
    const struct h5_walk *walk = object->walk;
    return walk->dialect == HDF5_OF_NETCDF ||
           (walk->dialect == HDF5_OF_MATLAB && object->place.depth > 1) ||
           tree_wants(walk->input, object->place.path);
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *info, void *context)
{
    struct h5_object *outer = context;
    struct h5_walk *walk = outer->walk;
    /* MATLAB keeps what its references lead to under #refs#. */
    if (walk->dialect == HDF5_OF_MATLAB && *name == '#')
        return 0;
    struct h5_object object = {walk, outer, outer->file,
                               .data = tree_add(walk->input->arena, outer->data, name, walk->err)};
    watchdog_mark();
    outer->has_failed =
        !object.data ||
        !tree_descend(walk->input->arena, &outer->place, name, &object.place, walk->err) ||
        (is_wanted(&object) && !settle(&object, follow_link(&object, group, name, info)));
    return outer->has_failed ? -1 : 0;
}

static bool read_group(struct h5_object *group)
{
    group->data->kind = DATA_RECORD;
    return H5Literate(group->id, order_of(group, H5Pget_link_creation_order), H5_ITER_INC, NULL,
                      visit_link, group) >= 0 ||
           fail(group);
}

static bool read_references(struct h5_object *object, const struct shape *shape)
{
    struct h5_walk *walk = object->walk;
    struct arena *arena = walk->input->arena;
    struct data *list = object->data;
    size_t count = (size_t)shape_count(shape);
    hobj_ref_t *references = arena_alloc(arena, count, sizeof *references, walk->err);
    if (!references || !(list->items = arena_alloc(arena, count, sizeof *list->items, walk->err)) ||
        !(list->shape = arena_copy(arena, shape, sizeof *shape, walk->err)))
        return false;
    if (H5Dread(object->id, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, references) < 0)
        return fail(object);
    for (list->kind = DATA_LIST; list->count < count; list->count++) {
        struct h5_object item = {walk, object, object->file, .data = &list->items[list->count]};
        watchdog_mark();
        if (!tree_descend_to_item(arena, &object->place, list->count, &item.place, walk->err) ||
            !settle(&item,
                    enter_object(&item, h5_file_follow(object->file, references[list->count]))))
            return false;
    }
    return true;
}

static bool read_dataset(struct h5_object *object)
{
    struct h5_array array = {object->file, object->place.name, object->id,
                             .reference = object->reference};
    struct error what;
    hid_t type = H5Dget_type(object->id);
    bool has_references =
        object->walk->dialect == HDF5_OF_MATLAB && H5Tequal(type, H5T_STD_REF_OBJ) > 0;
    if (has_references)
        h5_check_storage(&array, type, &what);
    H5Tclose(type);
    if (!has_references)
        return read_array(object, &array, &object->place, object->data);
    return *what.message ? refuse(object, what.message)
                         : h5_take_shape(&array, &(bool){0}, object->walk->err) &&
                               read_references(object, &array.shape);
}

static bool read_object(struct h5_object *object)
{
    struct h5_walk *walk = object->walk;
    H5I_type_t kind = H5Iget_type(object->id);
    object->data->kind = DATA_NULL;
    if ((walk->is_over = ++walk->objects > OBJECTS_MAX))
        return error_set(walk->err, "%s: its objects are over the limit of %d", walk->input->name,
                         OBJECTS_MAX);
    if (kind != H5I_GROUP && kind != H5I_DATASET)
        return refuse(object, "a named type");
    if (H5Rcreate(&object->reference, object->id, ".", H5R_OBJECT, H5I_INVALID_HID) < 0)
        return fail(object);
    for (const struct h5_object *outer = object->outer; outer; outer = outer->outer)
        if (outer->file == object->file && outer->reference == object->reference)
            return refuse(object, "a link back to what holds it");
    return (kind == H5I_GROUP ? read_group : read_dataset)(object) && read_attributes(object);
}

bool h5_read(struct input *input, enum hdf5_dialect dialect, struct data *data, struct error *err)
{
    struct h5_file *file = h5_file_create(input, err);
    if (!file || !h5_file_enter(file, err))
        return false;
    struct h5_walk walk = {input, dialect, err, file, .link_access = H5Pcreate(H5P_LINK_ACCESS)};
    struct h5_object root = {&walk, .file = file, .place = tree_top(input), .data = data};
    bool is_read = H5Pset_elink_cb(walk.link_access, forbid_link, NULL) >= 0
                       ? enter_object(&root, H5Oopen(file->id, "/", H5P_DEFAULT))
                       : fail(&root);
    H5Pclose(walk.link_access);
    h5_file_leave(file);
    return is_read;
}

/* Files from before libnetcdf 4.4 have marks only on their dimensions. */
static herr_t find_mark(hid_t group, const char *name, const H5L_info_t *info, void *left)
{
    if (info->type == H5L_TYPE_HARD &&
        H5Aexists_by_name(group, name, "_Netcdf4Dimid", H5P_DEFAULT) > 0)
        return 1;
    return --*(int *)left > 0 ? 0 : -1;
}

bool h5_has_netcdf_marks(struct input *input, bool *has_marks, struct error *err)
{
    struct h5_file *file = h5_file_create(input, err);
    if (!file || !h5_file_enter(file, err))
        return false;
    *has_marks = H5Aexists(file->id, "_NCProperties") > 0 ||
                 H5Aexists(file->id, "_nc3_strict") > 0 ||
                 H5Literate(file->id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, find_mark,
                            &(int){MARKED_LINKS_MAX}) > 0;
    h5_file_leave(file);
    return true;
}
