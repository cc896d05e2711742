/* Contiguous bytes, raw chunks, and boxes that the library reads. */
#include "io/hdf5/libhdf5/storage.h"

#include "base/sizes.h"
#include "io/chunks/chunks.h"
#include "io/chunks/codecs.h"
#include "io/convert.h"
#include "io/hdf5/libhdf5/types.h"
#include "io/plugin.h"
#include "io/tree.h"
#include "io/watchdog.h"
#include "io/words.h"

/* The registered numbers of filters that are no part of the library. */
enum { FILTER_LZF = 32000, FILTER_BLOSC = 32001, FILTER_ZSTD = 32015 };

static bool codec_of(H5Z_filter_t filter, enum codec_kind *kind)
{
    static const H5Z_filter_t filters[] = {
        [CODEC_ZLIB] = H5Z_FILTER_DEFLATE,    [CODEC_ZSTD] = FILTER_ZSTD,
        [CODEC_BLOSC] = FILTER_BLOSC,         [CODEC_LZF] = FILTER_LZF,
        [CODEC_SHUFFLE] = H5Z_FILTER_SHUFFLE, [CODEC_FLETCHER32] = H5Z_FILTER_FLETCHER32};
    for (*kind = 0; *kind < COUNT_OF(filters); ++*kind)
        if (filter > 0 && filters[*kind] == filter)
            return true;
    return false;
}

/* Its first parameter is the size of an element, if it shuffles. */
static H5Z_filter_t filter_at(hid_t creation, int index, unsigned *parameter)
{
    *parameter = 0;
    return H5Pget_filter2(creation, (unsigned)index, NULL, &(size_t){1}, parameter, 0, NULL, NULL);
}

static bool has_own_codecs(hid_t creation)
{
    unsigned options = 0;
    bool has_all = H5Pget_layout(creation) == H5D_CHUNKED &&
                   H5Pget_chunk_opts(creation, &options) >= 0 && options == 0;
    for (int i = 0; has_all && i < H5Pget_nfilters(creation); i++)
        has_all = codec_of(filter_at(creation, i, &(unsigned){0}), &(enum codec_kind){0});
    return has_all;
}

void h5_check_storage(const struct h5_array *dataset, hid_t type, struct error *what)
{
    hid_t creation = H5Dget_create_plist(dataset->id);
    bool needs_library = !has_own_codecs(creation) || !h5_type_is_plain(type);
    *what->message = '\0';
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        error_set(what, "a virtual dataset");
    if (H5Pget_external_count(creation) > 0)
        error_set(what, "a dataset whose bytes are in other files");
    for (int i = 0; needs_library && i < H5Pget_nfilters(creation); i++) {
        H5Z_filter_t filter = filter_at(creation, i, &(unsigned){0});
        if (H5Zfilter_avail(filter) <= 0)
            error_set(what, "a dataset of this type behind the HDF5 filter %d", filter);
    }
    H5Pclose(creation);
}

struct h5_chunks {
    struct chunks chunks;
    struct h5_file *file;
    hobj_ref_t reference;
    hid_t type;
    bool is_raw; /* the codecs undo its filters */
    struct codecs codecs;
};

static void close_type(void *type)
{
    plugin_enter("");
    H5Tclose(*(hid_t *)type);
    plugin_leave();
}

static void find_origin(const struct shape *chunk, const int64_t *index, hsize_t *start)
{
    for (int axis = 0; axis < chunk->rank; axis++)
        start[axis] = (hsize_t)index[axis] * (hsize_t)chunk->extent[axis];
}

/* Reads what lies within the dataset of a box at `start`, into room for the whole box. */
static bool read_box(struct h5_file *file, hobj_ref_t reference, const char *name, hid_t type,
                     const struct shape *box, const hsize_t *start, void *bytes, struct error *err)
{
    hsize_t whole[RANK_MAX], room[RANK_MAX], count[RANK_MAX], origin[RANK_MAX] = {0};
    hid_t dataset = h5_file_dataset(file, reference), from = H5Dget_space(dataset);
    bool is_read = H5Sget_simple_extent_dims(from, whole, NULL) == box->rank;
    for (int axis = 0; is_read && axis < box->rank; axis++) {
        room[axis] = (hsize_t)box->extent[axis];
        count[axis] = (hsize_t)size_min(box->extent[axis], (int64_t)(whole[axis] - start[axis]));
    }
    hid_t to = is_read ? H5Screate_simple(box->rank, room, NULL) : H5I_INVALID_HID;
    is_read = (is_read &&
               (box->rank == 0 ||
                (H5Sselect_hyperslab(from, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
                 H5Sselect_hyperslab(to, H5S_SELECT_SET, origin, NULL, count, NULL) >= 0)) &&
               H5Dread(dataset, type, to, from, H5P_DEFAULT, bytes) >= 0) ||
              h5_fail(&file->bytes, name, err);
    H5Sclose(to);
    H5Sclose(from);
    return is_read;
}

/* Leaves the block without bytes if the library has none: it then gives the fill value, or says
 * why. */
static bool read_raw(struct h5_chunks *h5, const hsize_t *start, struct block *packed,
                     uint32_t *skipped, struct error *err)
{
    struct input *input = h5->chunks.input;
    hid_t dataset = h5_file_dataset(h5->file, h5->reference);
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset, start, &size) < 0 || size == 0 ||
        size > (hsize_t)input->size)
        return true;
    *packed = (struct block){budget_alloc(input->arena->budget, size, err), size};
    if (!packed->bytes)
        return false;
#if H5_VERSION_GE(2, 0, 0)
    if (H5Dread_chunk2(dataset, H5P_DEFAULT, start, skipped, packed->bytes, &packed->size) >= 0)
#else
    if (H5Dread_chunk(dataset, H5P_DEFAULT, start, skipped, packed->bytes) >= 0)
#endif
        return true;
    budget_free(input->arena->budget, packed->bytes);
    packed->bytes = NULL;
    return true;
}

static bool fetch(struct chunks *chunks, const int64_t *index, char *bytes, struct error *err)
{
    struct h5_chunks *h5 = (struct h5_chunks *)chunks;
    struct budget *budget = chunks->input->arena->budget;
    struct block packed = {0};
    hsize_t start[RANK_MAX];
    uint32_t skipped = 0;
    find_origin(&chunks->chunk, index, start);
    if (!h5_file_enter(h5->file, err))
        return false;
    bool is_read = !h5->is_raw || read_raw(h5, start, &packed, &skipped, err);
    if (is_read && !packed.bytes) {
        chunks_fill(chunks, NULL, bytes);
        is_read = read_box(h5->file, h5->reference, chunks->name, h5->type, &chunks->chunk, start,
                           bytes, err);
    }
    h5_file_leave(h5->file);
    is_read = is_read &&
              (!packed.bytes || codecs_decode(&h5->codecs, skipped, chunks->name, budget, packed,
                                              (struct block){bytes, (size_t)chunks->size}, err));
    budget_free(budget, packed.bytes);
    return is_read;
}

static bool take_chunking(struct h5_chunks *h5, hid_t creation, bool may_be_raw, struct error *err)
{
    struct chunks *chunks = &h5->chunks;
    hsize_t extents[RANK_MAX];
    enum codec_kind kind;
    unsigned size;
    if (H5Pget_layout(creation) != H5D_CHUNKED) {
        chunks->chunk = chunks_slab(&chunks->shape, chunks->element_size);
        return true;
    }
    for (int axis = 0, rank = H5Pget_chunk(creation, RANK_MAX, extents);
         axis < rank && axis < RANK_MAX; axis++)
        if (!stored_add_axis(chunks->name, &chunks->chunk, extents[axis], err))
            return false;
    /* Without filters there is nothing to gain, and the library trusts the size in its index. */
    h5->is_raw = may_be_raw && H5Pget_nfilters(creation) > 0 && has_own_codecs(creation);
    for (int i = 0; h5->is_raw && i < H5Pget_nfilters(creation); i++)
        if (codec_of(filter_at(creation, i, &size), &kind) &&
            !codecs_add(&h5->codecs, kind, size, chunks->name, err))
            return false;
    return true;
}

/* Takes over the type. */
static bool open_chunks(const struct h5_array *dataset, hid_t type, bool may_be_raw,
                        struct medium *medium, struct error *err)
{
    struct input *input = dataset->file->bytes.input;
    struct h5_chunks *h5 = arena_alloc(input->arena, 1, sizeof *h5, err);
    if (!h5) {
        H5Tclose(type);
        return false;
    }
    *h5 = (struct h5_chunks){{.name = dataset->name,
                              input,
                              dataset->shape,
                              .element_size = (int64_t)H5Tget_size(type),
                              fetch},
                             dataset->file,
                             dataset->reference,
                             .type = type};
    hid_t creation = H5Dget_create_plist(dataset->id);
    bool is_open = arena_defer(input->arena, close_type, &h5->type, err) &&
                   take_chunking(h5, creation, may_be_raw, err) &&
                   chunks_open(&h5->chunks, medium, err);
    H5Pclose(creation);
    return is_open;
}

bool h5_stored_bytes(const struct h5_array *dataset, hid_t type, struct medium *medium,
                     int64_t *offset, struct error *err)
{
    struct input *input = dataset->file->bytes.input;
    int64_t size;
    haddr_t start = H5Dget_offset(dataset->id);
    *offset = 0;
    if (!stored_size(dataset->name, &dataset->shape, (int64_t)H5Tget_size(type), &size, err))
        return false;
    if (start == HADDR_UNDEF || H5Dget_storage_size(dataset->id) == 0)
        return open_chunks(dataset, H5Tcopy(type), true, medium, err);
    if (H5Dget_storage_size(dataset->id) < (hsize_t)size || start > (haddr_t)input->size ||
        size > input->size - (int64_t)start)
        return error_set(err, "%s: truncated or corrupt: its elements lie beyond its storage",
                         dataset->name);
    *medium = (struct medium){dataset->name, .input = input};
    *offset = (int64_t)start;
    return true;
}

static bool read_attribute(const struct h5_array *attribute, hid_t type,
                           struct element_format storage, const struct shape *shape,
                           struct data *data, struct error *err)
{
    struct arena *arena = attribute->file->bytes.input->arena;
    size_t count = (size_t)shape_count(shape);
    void *elements = arena_alloc(arena, count, dtype_size(storage.dtype), err);
    if (!elements)
        return false;
    if (count > 0 && H5Aread(attribute->id, type, elements) < 0)
        return h5_fail(&attribute->file->bytes, attribute->name, err);
    convert_elements(storage, elements, count);
    return tree_tensor(arena, attribute->name, storage.dtype, shape, elements, data, err);
}

bool h5_converted_numbers(const struct h5_array *array, hid_t type, struct element_format storage,
                          const struct shape *shape, struct data *data, struct error *err)
{
    struct medium medium;
    if (!array->attribute)
        return open_chunks(array, type, false, &medium, err) &&
               stored_tensor(&medium, 0, storage, shape, data, err);
    bool is_read = read_attribute(array, type, storage, shape, data, err);
    H5Tclose(type);
    return is_read;
}

struct h5_text {
    struct h5_array array; /* whose `id` is closed by now */
    hid_t type;
    size_t size;
    int64_t each; /* strings in an element */
};

static bool read_whole_attribute(const struct h5_text *text, void *bytes, struct error *err)
{
    const struct h5_array *array = &text->array;
    hid_t owner = h5_file_follow(array->file, array->reference),
          attribute = H5Aopen(owner, array->attribute, H5P_DEFAULT);
    bool is_read = H5Aread(attribute, text->type, bytes) >= 0 ||
                   h5_fail(&array->file->bytes, array->name, err);
    H5Aclose(attribute);
    H5Oclose(owner);
    return is_read;
}

/* Frees the strings that the library has allocated, all of them. */
static bool add_strings(const struct h5_text *text, char *bytes, int64_t count, struct words *words,
                        struct error *err)
{
    bool is_added = true;
    for (int64_t i = 0; i < count; i++) {
        char *string =
            text->size == H5T_VARIABLE ? ((char **)bytes)[i] : bytes + (size_t)i * text->size;
        is_added =
            is_added &&
            words_add(
                words, string,
                string ? strnlen(string, text->size == H5T_VARIABLE ? PTRDIFF_MAX : text->size) : 0,
                err);
        if (text->size == H5T_VARIABLE)
            H5free_memory(string);
    }
    return is_added;
}

/* The slabs follow one another in C order, and only their first axis that is not 1 can be cut. */
static bool read_slabs(const struct h5_text *text, const struct shape *slab, char *bytes,
                       size_t size, struct words *words, struct error *err)
{
    const struct h5_array *array = &text->array;
    for (int64_t done = 0, total = shape_count(&array->shape), count; done < total; done += count) {
        hsize_t start[RANK_MAX];
        count = 1;
        for (int64_t axis = slab->rank, rest = done; axis-- > 0;
             rest /= array->shape.extent[axis]) {
            start[axis] = (hsize_t)(rest % array->shape.extent[axis]);
            count *= size_min(slab->extent[axis], array->shape.extent[axis] - (int64_t)start[axis]);
        }
        watchdog_mark();
        memset(bytes, 0, size);
        if (!(array->attribute ? read_whole_attribute(text, bytes, err)
                               : read_box(array->file, array->reference, array->name, text->type,
                                          slab, start, bytes, err)) ||
            !add_strings(text, bytes, count * text->each, words, err))
            return false;
    }
    return true;
}

static bool read_text(void *context, struct words *words, struct error *err)
{
    const struct h5_text *text = context;
    const struct h5_array *array = &text->array;
    struct budget *budget = array->file->bytes.input->arena->budget;
    if (!h5_file_enter(array->file, err))
        return false;
    int64_t element_size = (int64_t)H5Tget_size(text->type), size;
    struct shape slab = array->attribute ? array->shape : chunks_slab(&array->shape, element_size);
    char *bytes = stored_size(array->name, &slab, element_size, &size, err)
                      ? budget_alloc(budget, (size_t)size, err)
                      : NULL;
    bool is_read = bytes && read_slabs(text, &slab, bytes, (size_t)size, words, err);
    budget_free(budget, bytes);
    h5_file_leave(array->file);
    return is_read;
}

bool h5_converted_text(const struct h5_array *array, hid_t type, size_t size,
                       const struct shape *shape, struct data *data, struct error *err)
{
    struct input *input = array->file->bytes.input;
    struct h5_text model = {*array, type, size,
                            shape_count_between(shape, array->shape.rank, shape->rank)};
    struct h5_text *text = shape->rank ? arena_copy(input->arena, &model, sizeof model, err) : NULL;
    if (text)
        return arena_defer(input->arena, close_type, &text->type, err) &&
               words_tensor(input, array->name, shape, read_text, text, data, err);
    bool is_read =
        shape->rank == 0 && words_tensor(input, array->name, shape, read_text, &model, data, err);
    H5Tclose(type);
    return is_read;
}
