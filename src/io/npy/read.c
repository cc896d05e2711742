/* Reading .npy: finding each array of an input, and making a tensor or a record of it. */
#include <inttypes.h>

#include "io/archive.h"
#include "io/npy/header.h"
#include "io/npy/npy.h"

/* Adds the axes of items that follow one another. */
static void add_axes(struct layout *layout, const struct shape *shape, int64_t item_size,
                     bool fortran_order)
{
    int first = layout->shape.rank;
    layout->shape.rank += shape->rank;
    for (int i = 0; i < shape->rank; i++) {
        int axis = fortran_order ? i : shape->rank - 1 - i;
        layout->shape.extent[first + axis] = shape->extent[axis];
        layout->access.stride[first + axis] = item_size;
        item_size *= shape->extent[axis];
    }
}

static bool make_part(const struct medium *medium, const struct descr *descr, struct layout layout,
                      bool fortran_order, struct data *data, struct error *err);

static bool make_record(const struct medium *medium, const struct descr *descr,
                        const struct layout *layout, bool fortran_order, struct data *data,
                        struct error *err)
{
    struct arena *arena = medium->input->arena;
    struct archive archive;
    if (!archive_begin(&archive, medium->input, descr->field_count, err))
        return false;
    for (const struct descr *field = descr->fields; field; field = field->next) {
        if (archive_find(&archive, field->name))
            return error_set(err, "%s: bad .npy header: the field '%s' is repeated", medium->name,
                             field->name);
        struct medium part = *medium;
        struct layout place = *layout;
        struct data *item = archive_add(&archive, field->name, err);
        if (!item || !(part.name = archive_name(arena, medium->name, field->name, err)))
            return false;
        place.access.offset += shape_count(&layout->shape) > 0 ? field->offset : 0;
        if (!make_part(&part, field, place, fortran_order, item, err) &&
            !tree_refuse(arena, item, REFUSED_TYPE, err))
            return false;
    }
    archive.record.key = data->key;
    *data = archive.record;
    return true;
}

/* An archive may hold float8 beside its scales, so there a storage dtype names only void bytes. */
static bool interpret(const struct medium *medium, const char *code, struct element_format *storage,
                      struct error *err)
{
    struct input_request request = medium->input->request;
    if (medium->member && !request.member && dtype_is_storage(request.dtype) && !strstr(code, "V1"))
        request.has_dtype = false;
    return descr_interpret(&request, medium->name, code, storage, err);
}

/* The layout says at which bytes the array or field lies, not counting its own subarray. */
static bool make_part(const struct medium *medium, const struct descr *descr, struct layout layout,
                      bool fortran_order, struct data *data, struct error *err)
{
    struct element_format storage = {.dtype = DTYPE_U8};
    int64_t bytes;
    struct fixed_text text;
    bool is_text = descr_is_text(descr, &text);
    if (descr->code && !is_text && !interpret(medium, descr->code, &storage, err))
        return false;
    if (layout.shape.rank + descr->shape.rank > RANK_MAX)
        return error_set(err, "%s: the rank is over the limit of %d", medium->name, RANK_MAX);
    add_axes(&layout, &descr->shape, descr->item_size, false);
    if (!shape_bytes(&layout.shape, storage.dtype, &bytes))
        return error_set(err, "%s: the shape in the header is too large", medium->name);
    if (is_text)
        return words_fixed(medium, &layout, text, data, err);
    return descr->code ? stored_tensor_at(medium, &layout, fortran_order, storage, data, err)
                       : make_record(medium, descr, &layout, fortran_order, data, err);
}

/* A field whose type cannot be read is refused only when it is used. */
static bool check_type(const struct medium *medium, const struct descr *descr, struct error *err)
{
    struct element_format storage;
    if (descr->is_pickled)
        return error_set(err, "%s: the array holds pickled Python objects, which are never loaded",
                         medium->name);
    return !descr->code || descr_is_text(descr, &(struct fixed_text){0}) ||
           interpret(medium, descr->code, &storage, err);
}

static bool make_array(const struct medium *medium, const struct npy_header *header,
                       struct data *data, struct error *err)
{
    int64_t available = medium_size(medium) - header->offset;
    if (header->size > available)
        return error_set(
            err, "%s: truncated: the header promises %" PRId64 " bytes of data, %" PRId64 " follow",
            medium->name, header->size, available);
    const struct descr *descr = &header->descr;
    struct layout layout = {.access.offset = header->offset};
    add_axes(&layout, &header->shape, descr->item_size * shape_count(&descr->shape),
             header->fortran_order);
    struct medium whole = *medium;
    if (!descr->code &&
        !(whole.shared_readers = arena_alloc(medium->input->arena, 1, sizeof(int), err)))
        return false;
    return make_part(&whole, descr, layout, header->fortran_order && header->shape.rank > 1, data,
                     err);
}

/* `header` is that of the first array. */
static bool read_list(const struct medium *medium, struct arena *scratch, struct npy_header *header,
                      struct data *data, struct error *err)
{
    struct data list = {.kind = DATA_LIST};
    for (;;) {
        list.items =
            arena_grow(medium->input->arena, list.items, list.count, sizeof *list.items, err);
        if (!list.items || !make_array(medium, header, &list.items[list.count++], err))
            return false;
        int64_t end = header->offset + header->size;
        if (end == medium_size(medium))
            break;
        arena_release(scratch);
        if (!npy_header_read(medium, end, scratch, header, err) ||
            !check_type(medium, &header->descr, err))
            return false;
    }
    *data = list;
    return true;
}

static bool has_text(const struct descr *descr)
{
    const struct descr *field = descr->fields;
    while (field && !has_text(field))
        field = field->next;
    return field || descr_is_text(descr, &(struct fixed_text){0});
}

static bool read_arrays(struct input *input, struct arena *scratch, struct data *data,
                        struct error *err)
{
    struct medium medium = {.name = input->name, .input = input};
    struct npy_header header;
    if (!npy_header_read(&medium, 0, scratch, &header, err) ||
        !check_type(&medium, &header.descr, err))
        return false;
    int64_t end = header.offset + header.size;
    bool in_order = !has_text(&header.descr) &&
                    (!header.fortran_order || (header.descr.code && header.descr.shape.rank == 0));
    if (input->backing == INPUT_PIPE && header.size > SHORT_PIPE_SIZE && in_order &&
        !input->request.may_be_list)
        input->promise = (struct promise){end, "its header",
                                          "a long pipe is streamed as one array; to read several "
                                          "as a list, save them to a file first"};
    else if (!input_spool(input, (size_t)header.offset + SHORT_PIPE_SIZE, err))
        return false;
    if (input->backing != INPUT_PIPE && end < input->size)
        return read_list(&medium, scratch, &header, data, err);
    return make_array(&medium, &header, data, err);
}

bool npy_read(struct input *input, struct data *data, struct error *err)
{
    struct arena scratch = {.budget = input->arena->budget};
    bool read = read_arrays(input, &scratch, data, err);
    arena_release(&scratch);
    return read;
}

static bool read_member(const struct medium *medium, struct arena *scratch, struct data *data,
                        struct error *err)
{
    struct npy_header header;
    if (!npy_header_read(medium, 0, scratch, &header, err))
        return false;
    if (!check_type(medium, &header.descr, err))
        return tree_refuse(medium->input->arena, data, REFUSED_TYPE, err);
    int64_t end = header.offset + header.size;
    return end < medium_size(medium) ? npy_fail_trailing(medium, end, err)
                                     : make_array(medium, &header, data, err);
}

bool npy_read_member(const struct medium *medium, struct data *data, struct error *err)
{
    struct arena scratch = {.budget = medium->input->arena->budget};
    bool read = read_member(medium, &scratch, data, err);
    arena_release(&scratch);
    return read;
}
