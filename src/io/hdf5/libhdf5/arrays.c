/* Going down through a type to its numbers and strings. */
#include "io/hdf5/libhdf5/arrays.h"

#include "io/hdf5/libhdf5/types.h"
#include "io/words.h"

/* A part of the type, and the way to it from the whole. */
struct h5_part {
    const struct h5_part *outer;
    hid_t type;
    const char *field; /* its name in a compound, or NULL in an array */
    struct tree_place place;
    struct layout layout; /* of its bytes in the medium, if there is one */
};

struct h5_describer {
    const struct h5_array *array;
    bool of_matlab;
    struct medium medium; /* has no input unless the type is plain */
    struct error *err;
};

/* The type by which the library reads this part alone, in the form `inner`, which it takes over. */
static hid_t isolate(const struct h5_part *part, hid_t inner)
{
    for (; part->outer; part = part->outer) {
        hsize_t extents[RANK_MAX];
        hid_t outer =
            part->field
                ? H5Tcreate(H5T_COMPOUND, H5Tget_size(inner))
                : H5Tarray_create2(inner, (unsigned)H5Tget_array_dims2(part->outer->type, extents),
                                   extents);
        if (part->field)
            H5Tinsert(outer, part->field, 0, inner);
        H5Tclose(inner);
        inner = outer;
    }
    return inner;
}

static bool describe(const struct h5_describer *d, const struct h5_part *part, struct data *data);

static bool fail_type(const struct h5_describer *d, const struct h5_part *part)
{
    return error_set(d->err, "%s: corrupt: a part of its type lies outside it", part->place.name);
}

static bool describe_field(const struct h5_describer *d, const struct h5_part *compound,
                           unsigned index, struct data *record)
{
    struct arena *arena = d->array->file->bytes.input->arena;
    char *name = H5Tget_member_name(compound->type, index);
    struct h5_part part = {compound, H5Tget_member_type(compound->type, index), name,
                           .layout = compound->layout};
    size_t offset = H5Tget_member_offset(compound->type, index),
           whole = H5Tget_size(compound->type);
    struct data *item = NULL;
    part.layout.access.offset += (int64_t)offset;
    bool is_made = ((name && offset <= whole && H5Tget_size(part.type) <= whole - offset) ||
                    fail_type(d, compound)) &&
                   (item = tree_add(arena, record, name, d->err)) &&
                   tree_descend(arena, &compound->place, name, &part.place, d->err) &&
                   describe(d, &part, item);
    H5Tclose(part.type);
    H5free_memory(name);
    return is_made;
}

static bool describe_array(const struct h5_describer *d, const struct h5_part *array,
                           struct data *data)
{
    struct h5_part part = {array, H5Tget_super(array->type), .place = array->place,
                           .layout = array->layout};
    struct shape *shape = &part.layout.shape;
    hsize_t extents[RANK_MAX];
    int rank = H5Tget_array_ndims(array->type), first = shape->rank;
    int64_t stride = (int64_t)H5Tget_size(part.type), size;
    bool is_made =
        (rank > 0 && rank <= RANK_MAX && H5Tget_array_dims2(array->type, extents) == rank) ||
        fail_type(d, array);
    for (int axis = 0; is_made && axis < rank; axis++)
        is_made = stored_add_axis(part.place.name, shape, extents[axis], d->err);
    is_made = is_made && stored_size(part.place.name, shape, stride, &size, d->err);
    for (int axis = shape->rank; is_made && axis-- > first;) {
        part.layout.access.stride[axis] = stride;
        is_made =
            !__builtin_mul_overflow(stride, shape->extent[axis], &stride) || fail_type(d, array);
    }
    is_made = is_made && ((size_t)stride == H5Tget_size(array->type) || fail_type(d, array)) &&
              describe(d, &part, data);
    H5Tclose(part.type);
    return is_made;
}

static const char *what_is(H5T_class_t class)
{
    return class == H5T_REFERENCE ? "a reference to another object"
           : class == H5T_VLEN    ? "made of sequences of varying length"
           : class == H5T_OPAQUE  ? "made of opaque bytes"
           : class == H5T_FLOAT   ? "made of long doubles"
                                  : "of an HDF5 type that is no number and no text";
}

static bool describe(const struct h5_describer *d, const struct h5_part *part, struct data *data)
{
    H5T_class_t class = H5Tget_class(part->type);
    struct h5_array array = *d->array;
    struct medium medium = d->medium;
    struct element_format storage;
    bool is_exact;
    medium.name = array.name = part->place.name;
    if (h5_type_is_number(part->type, d->of_matlab, &storage, &is_exact)) {
        storage.big_endian &= is_exact;
        return medium.input
                   ? stored_tensor_at(&medium, &part->layout, false, storage, data, d->err)
                   : h5_converted_numbers(
                         &array,
                         isolate(part, is_exact ? H5Tcopy(part->type) : h5_type_of(storage.dtype)),
                         storage, &part->layout.shape, data, d->err);
    }
    if (class == H5T_STRING && medium.input) {
        struct fixed_text text = {(int64_t)H5Tget_size(part->type),
                                  H5Tget_strpad(part->type) == H5T_STR_SPACEPAD ? FIXED_SPACE_PADDED
                                                                                : FIXED_BYTES};
        return words_fixed(&medium, &part->layout, text, data, d->err);
    }
    if (class == H5T_STRING) {
        hid_t type = H5Tcopy(part->type);
        size_t size = H5Tis_variable_str(type) > 0 ? H5T_VARIABLE : H5Tget_size(type);
        if (size != H5T_VARIABLE)
            H5Tset_strpad(type, H5T_STR_NULLPAD);
        return h5_converted_text(&array, isolate(part, type), size, &part->layout.shape, data,
                                 d->err);
    }
    if (class == H5T_ARRAY)
        return describe_array(d, part, data);
    if (class != H5T_COMPOUND)
        return tree_refuse_type(array.file->bytes.input->arena, array.name, what_is(class), data,
                                d->err);
    data->kind = DATA_RECORD;
    for (int i = 0; i < H5Tget_nmembers(part->type); i++)
        if (!describe_field(d, part, (unsigned)i, data))
            return false;
    data->is_table = array.shape.rank == 1 && !part->outer;
    return true;
}

bool h5_take_shape(struct h5_array *array, bool *is_null, struct error *err)
{
    hid_t space = array->attribute ? H5Aget_space(array->id) : H5Dget_space(array->id);
    hsize_t extents[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_ndims(space);
    bool is_taken = (rank >= 0 && rank <= H5S_MAX_RANK &&
                     H5Sget_simple_extent_dims(space, extents, NULL) == rank) ||
                    h5_fail(&array->file->bytes, array->name, err);
    for (int axis = 0; is_taken && axis < rank; axis++)
        is_taken = stored_add_axis(array->name, &array->shape, extents[axis], err);
    *is_null = H5Sget_simple_extent_type(space) == H5S_NULL;
    H5Sclose(space);
    return is_taken;
}

static bool describe_whole(struct h5_describer *d, struct h5_part *whole, struct data *data)
{
    const struct h5_array *array = d->array;
    struct error what = {0};
    int64_t offset = 0, size = (int64_t)H5Tget_size(whole->type);
    if (size <= 0)
        return h5_fail(&array->file->bytes, array->name, d->err);
    if (!array->attribute)
        h5_check_storage(array, whole->type, &what);
    if (*what.message)
        return tree_refuse_type(array->file->bytes.input->arena, array->name, what.message, data,
                                d->err);
    if (!stored_size(array->name, &array->shape, size, &(int64_t){0}, d->err) ||
        (!array->attribute && h5_type_is_plain(whole->type) &&
         !h5_stored_bytes(array, whole->type, &d->medium, &offset, d->err)))
        return false;
    whole->layout = layout_of_bytes(&array->shape, offset, size);
    return describe(d, whole, data);
}

bool h5_array_data(const struct h5_array *array, bool of_matlab, const struct tree_place *place,
                   struct data *data, struct error *err)
{
    struct h5_part whole = {.type =
                                array->attribute ? H5Aget_type(array->id) : H5Dget_type(array->id),
                            .place = *place};
    bool is_made =
        describe_whole(&(struct h5_describer){array, of_matlab, .err = err}, &whole, data);
    H5Tclose(whole.type);
    return is_made;
}
