/* Records are groups, and lists are too, of arr_0, arr_1 and so on, unless they hold only strings.
 * No time is stored, so the same result gives the same bytes. */
#include "io/hdf5/libhdf5/layout.h"

#include "base/utf8.h"
#include "io/bundle.h"
#include "io/hdf5/libhdf5/driver.h"
#include "io/hdf5/libhdf5/types.h"
#include "tensor/dtypes.h"
#include "tensor/item_key.h"

struct h5_writer {
    const struct output *output;
    const struct writing *writing;
    struct buffer *places;
    struct error *err;
    struct arena scratch;
    struct h5_bytes bytes;
    hid_t groups, datasets, strings, links, attributes,
        text;     /* how each is made, and the type of text */
    int64_t size; /* of the tensors */
};

static bool fail(struct h5_writer *w)
{
    return h5_fail(&w->bytes, w->output->name, w->err);
}

static hid_t space_of(const struct shape *shape)
{
    hsize_t extents[RANK_MAX];
    for (int axis = 0; axis < shape->rank; axis++)
        extents[axis] = (hsize_t)shape->extent[axis];
    return H5Screate_simple(shape->rank, extents, NULL);
}

/* Takes over the type. */
static bool put_attribute(struct h5_writer *w, hid_t owner, const char *key, hid_t type,
                          const struct shape *shape, const void *elements)
{
    hid_t space = space_of(shape),
          attribute = H5Acreate2(owner, key, type, space, w->attributes, H5P_DEFAULT);
    bool is_written = (attribute >= 0 && H5Awrite(attribute, type, elements) >= 0) || fail(w);
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
    return is_written;
}

static bool put_tensor_attribute(struct h5_writer *w, hid_t owner, const char *key,
                                 const struct data *value)
{
    struct source *source = value->source;
    size_t count = (size_t)source->count;
    void *elements = arena_alloc(&w->scratch, count, dtype_size(source->dtype), w->err);
    if (!elements || !source_read(source, 0, source->count, elements, w->err))
        return false;
    if (!value->dictionary)
        return put_attribute(w, owner, key, h5_type_of(source->dtype), value->shape, elements);
    const char **strings = arena_alloc(&w->scratch, count, sizeof *strings, w->err);
    for (size_t i = 0; strings && i < count; i++)
        strings[i] = value->dictionary->words[((const int32_t *)elements)[i]];
    return strings && put_attribute(w, owner, key, H5Tcopy(w->text), value->shape, strings);
}

/* What could not be read, such as the references of NetCDF, is left out. */
static bool put_metadata(struct h5_writer *w, hid_t owner, const struct metadata *metadata)
{
    if (metadata && metadata->problem)
        return error_set(w->err, "%s", metadata->problem) ||
               error_hint(w->err, "--no-meta leaves them out of the output");
    for (size_t i = 0; metadata && i < metadata->count; i++) {
        const struct metadata_entry *entry = &metadata->entries[i];
        const char *text = entry->text;
        if (entry->value && entry->value->kind == DATA_UNUSABLE)
            continue;
        if (entry->value && entry->value->kind == DATA_DENSE
                ? !put_tensor_attribute(w, owner, entry->key, entry->value)
                : (entry->value && !(text = w->writing->spell(&w->scratch, entry, w->err))) ||
                      !put_attribute(w, owner, entry->key, H5Tcopy(w->text), &(struct shape){0},
                                     &text))
            return false;
    }
    return true;
}

/* Takes over the space. The elements of a tensor are left for later. */
static bool put_dataset(struct h5_writer *w, hid_t group, const struct result *part, hid_t type,
                        hid_t space, const char *const *strings)
{
    hid_t dataset = H5Dcreate2(group, part->key, type, space, w->links,
                               strings ? w->strings : w->datasets, H5P_DEFAULT);
    bool is_written = (dataset >= 0 && (!strings || H5Dwrite(dataset, type, H5S_ALL, H5S_ALL,
                                                             H5P_DEFAULT, strings) >= 0)) ||
                      fail(w);
    if (is_written && part->kind == RESULT_TENSOR && dump_size(part) > 0) {
        struct hdf5_place place = {*part, (int64_t)H5Dget_offset(dataset)};
        is_written = (place.offset >= 0 || fail(w)) &&
                     buffer_append(w->places, &place, sizeof place, w->err);
    }
    is_written =
        is_written && (w->writing->drops_metadata || put_metadata(w, dataset, part->metadata));
    H5Dclose(dataset);
    H5Sclose(space);
    return is_written;
}

static bool put_tensor(struct h5_writer *w, hid_t group, const struct result *tensor)
{
    if (dtype_is_storage(tensor->dtype))
        return error_set(w->err, "%s: the format hdf5 has no %s, the dtype of '%s'",
                         w->output->name, dtype_name(tensor->dtype), tensor->key) ||
               error_hint(w->err, "cast it with f32(x), or write safetensors");
    hid_t type = h5_type_of(tensor->dtype);
    bool is_written = bundle_count(w->output, tensor, &w->size, w->err) &&
                      put_dataset(w, group, tensor, type, space_of(&tensor->shape), NULL);
    H5Tclose(type);
    return is_written;
}

/* Clears `is_text` unless it is a string, or lists of them that have a shape, which it then sets.
 */
static bool collect_strings(struct h5_writer *w, const struct result *part, int axis,
                            struct shape *shape, struct buffer *strings, bool *is_text)
{
    struct producer *producer = w->writing->producer;
    if (part->kind == RESULT_LIST && strings->size == 0 && axis < RANK_MAX)
        shape->extent[shape->rank++] = part->count;
    *is_text = part->kind == RESULT_STRING
                   ? axis == shape->rank
                   : part->kind == RESULT_LIST && axis < shape->rank &&
                         part->count == shape->extent[axis] && part->count > 0;
    if (part->kind == RESULT_STRING)
        return buffer_append(strings, &part->text, sizeof part->text, w->err);
    for (int64_t i = 0; *is_text && i < part->count; i++) {
        struct result item;
        if (!producer->item(producer, part, i, &item, w->err) ||
            !collect_strings(w, &item, axis + 1, shape, strings, is_text))
            return false;
    }
    return true;
}

static bool put_text(struct h5_writer *w, hid_t group, const struct result *part, bool *is_text)
{
    struct buffer strings = {.budget = w->scratch.budget};
    struct shape shape = {0};
    bool is_written = collect_strings(w, part, 0, &shape, &strings, is_text) &&
                      (!*is_text || put_dataset(w, group, part, w->text, space_of(&shape),
                                                (const char **)strings.bytes));
    buffer_free(&strings);
    return is_written;
}

static bool put_items(struct h5_writer *w, hid_t group, const struct result *parent);

static bool put_part(struct h5_writer *w, hid_t group, const struct result *part)
{
    bool is_text;
    if (!*part->key || strchr(part->key, '/') || strcmp(part->key, ".") == 0 ||
        !utf8_is_valid(part->key))
        return error_set(w->err,
                         "%s: a name in HDF5 is UTF-8 without a '/', and neither empty nor '.', so "
                         "'%s' cannot be one",
                         w->output->name, part->key) ||
               error_hint(w->err,
                          "rename it, as in {k.replace(\"/\", \".\"): v for k, v in items(x)}");
    if (part->kind == RESULT_RAGGED)
        return bundle_refuse(w->output->name, "hdf5", part, w->err);
    if (part->kind == RESULT_TENSOR)
        return put_tensor(w, group, part);
    if (part->kind == RESULT_NULL)
        return put_dataset(w, group, part, H5T_IEEE_F64LE, H5Screate(H5S_NULL), NULL);
    if (!put_text(w, group, part, &is_text))
        return false;
    if (is_text)
        return true;
    hid_t inner = H5Gcreate2(group, part->key, w->links, w->groups, H5P_DEFAULT);
    bool is_written = (inner >= 0 || fail(w)) &&
                      (w->writing->drops_metadata || put_metadata(w, inner, part->metadata)) &&
                      put_items(w, inner, part);
    H5Gclose(inner);
    return is_written;
}

static bool put_items(struct h5_writer *w, hid_t group, const struct result *parent)
{
    struct producer *producer = w->writing->producer;
    bool has_items = parent->kind == RESULT_LIST || parent->kind == RESULT_RECORD;
    for (int64_t i = 0; i < (has_items ? parent->count : 1); i++) {
        struct result item = *parent;
        if ((has_items && !producer->item(producer, parent, i, &item, w->err)) ||
            (parent->kind != RESULT_RECORD &&
             !(item.key = item_key(&w->scratch, (size_t)i, w->err))) ||
            !put_part(w, group, &item))
            return false;
    }
    return true;
}

static hid_t keep_order(hid_t class, bool of_links)
{
    hid_t list = H5Pcreate(class);
    H5Pset_obj_track_times(list, false);
    H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    if (of_links)
        H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return list;
}

static hid_t name_in_utf8(hid_t class)
{
    hid_t list = H5Pcreate(class);
    H5Pset_char_encoding(list, H5T_CSET_UTF8);
    return list;
}

static bool write_file(struct h5_writer *w, const struct result *result)
{
    hid_t creation = keep_order(H5P_FILE_CREATE, true), file = h5_driver_open(&w->bytes, creation);
    bool is_written = (file >= 0 || fail(w)) && put_metadata(w, file, w->writing->metadata) &&
                      put_items(w, file, result);
    bool is_closed = H5Fclose(file) >= 0 && !*w->bytes.cause.message;
    is_written = is_written && (is_closed || fail(w));
    H5Pclose(creation);
    return is_written;
}

/* It runs while no task does, so it takes no lock. What it reads may be another file of HDF5. */
bool h5_lay_out(const struct output *output, const struct result *result,
                const struct writing *writing, int fd, int64_t *size, struct buffer *places,
                struct error *err)
{
    h5_silence();
    struct h5_writer w = {output,
                          writing,
                          places,
                          err,
                          {output->arena->budget},
                          {.fd = fd},
                          keep_order(H5P_GROUP_CREATE, true),
                          keep_order(H5P_DATASET_CREATE, false),
                          keep_order(H5P_DATASET_CREATE, false),
                          name_in_utf8(H5P_LINK_CREATE),
                          name_in_utf8(H5P_ATTRIBUTE_CREATE),
                          .text = h5_type_of_text()};
    bool is_written = ((H5Pset_alloc_time(w.datasets, H5D_ALLOC_TIME_EARLY) >= 0 &&
                        H5Pset_fill_time(w.datasets, H5D_FILL_TIME_NEVER) >= 0) ||
                       fail(&w)) &&
                      write_file(&w, result);
    *size = w.bytes.size;
    H5Pclose(w.groups);
    H5Pclose(w.datasets);
    H5Pclose(w.strings);
    H5Pclose(w.links);
    H5Pclose(w.attributes);
    H5Tclose(w.text);
    arena_release(&w.scratch);
    return is_written;
}
