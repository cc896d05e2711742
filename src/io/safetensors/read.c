/* Reading one safetensors file: its header, and the check that the tensors tile the rest. */
#include <inttypes.h>
#include <stdlib.h>

#include "io/safetensors/header.h"
#include "io/safetensors/safetensors.h"

enum { TELLING_SIZE = 16 }; /* bytes that tell a header from elements */

/* cJSON keeps numbers as doubles, so from here on it may have rounded one. */
#define EXACT_LIMIT 0x1p53

/* A tensor as the header has it. Its offsets count from the end of the header. */
struct listed {
    const cJSON *entry;
    int64_t start, end;
};

struct reader {
    struct input *input;
    struct arena scratch;
    int64_t data_start;
    struct listed *tensors;
    size_t count;
    int *shared_readers;
    const struct metadata *metadata;
};

static uint64_t header_size_in(const char *bytes)
{
    uint64_t size;
    memcpy(&size, bytes, sizeof size);
    return le64toh(size);
}

bool safetensors_recognise(const char *bytes, size_t size)
{
    size = size < TELLING_SIZE ? size : TELLING_SIZE;
    return size > HEADER_START + 1 && header_size_in(bytes) >= strlen("{}") &&
           header_size_in(bytes) <= HEADER_SIZE_MAX && bytes[HEADER_START] == '{' &&
           !memchr(bytes + HEADER_START, '\0', size - HEADER_START) &&
           strchr("\"} \t\r\n", bytes[HEADER_START + 1]);
}

static bool fail_in_header(const struct input *input, struct error *err)
{
    return error_set(err, "%s: truncated: it ends at byte %" PRId64 ", inside a safetensors header",
                     input->name, input->size);
}

static bool read_header(struct reader *reader, const cJSON **header, struct error *err)
{
    struct input *input = reader->input;
    char head[HEADER_START + 1];
    size_t got;
    if (!input_peek(input, 0, head, sizeof head, &got, err))
        return false;
    if (got < sizeof head)
        return fail_in_header(input, err);
    if (!head[HEADER_START] || !strchr("{ \t\r\n", head[HEADER_START]))
        return error_set(err, "%s: not a safetensors file: no JSON header begins at byte %d",
                         input->name, HEADER_START);
    uint64_t size = header_size_in(head);
    if (size > HEADER_SIZE_MAX)
        return error_set(
            err, "%s: the safetensors header claims %" PRIu64 " bytes, over the limit of 100 MB",
            input->name, size);
    reader->data_start = HEADER_START + (int64_t)size;
    /* Its last byte shows that the header is there, before any room is made for it. */
    if (!input_peek(input, reader->data_start - 1, head, 1, &got, err))
        return false;
    if (got == 0)
        return fail_in_header(input, err);
    char *text = arena_alloc(&reader->scratch, size + 1, 1, err);
    return text && input_peek(input, HEADER_START, text, size, &got, err) &&
           (*header =
                document_parse(input->name, HEADER_START, text, size, &reader->scratch, err)) &&
           header_read_metadata(input, *header, text, &reader->metadata, err);
}

static bool take_size(const cJSON *number, int64_t *size)
{
    if (!cJSON_IsNumber(number) || !(number->valuedouble >= 0 && number->valuedouble < EXACT_LIMIT))
        return false;
    *size = (int64_t)number->valuedouble;
    return (double)*size == number->valuedouble;
}

/* NULL unless the entry is an object that has the key exactly once. */
static const cJSON *only_field(const cJSON *entry, const char *key)
{
    const cJSON *field =
        cJSON_IsObject(entry) ? cJSON_GetObjectItemCaseSensitive(entry, key) : NULL;
    for (const cJSON *later = field ? field->next : NULL; later; later = later->next)
        if (strcmp(later->string, key) == 0)
            return NULL;
    return field;
}

static bool list_tensors(struct reader *reader, const cJSON *header, struct error *err)
{
    reader->tensors = arena_alloc(&reader->scratch, (size_t)cJSON_GetArraySize(header),
                                  sizeof *reader->tensors, err);
    if (!reader->tensors)
        return false;
    for (const cJSON *entry = header->child; entry; entry = entry->next) {
        if (strcmp(entry->string, HEADER_METADATA) == 0)
            continue;
        struct listed *tensor = &reader->tensors[reader->count++];
        const cJSON *offsets = only_field(entry, "data_offsets");
        tensor->entry = entry;
        if (!cJSON_IsArray(offsets) || cJSON_GetArraySize(offsets) != 2 ||
            !take_size(offsets->child, &tensor->start) ||
            !take_size(offsets->child->next, &tensor->end) || tensor->start > tensor->end)
            return error_set(err,
                             "%s: bad safetensors header: '%s' needs data_offsets, two whole "
                             "numbers in order from 0 to 2^53",
                             reader->input->name, entry->string);
    }
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->end > b->end) - (a->end < b->end);
}

/* Gives the size of the data, if the tensors cover it exactly. */
static bool check_tiling(struct reader *reader, int64_t *size, struct error *err)
{
    const char *name = reader->input->name;
    struct listed *sorted =
        arena_copy(&reader->scratch, reader->tensors, reader->count * sizeof *sorted, err);
    if (!sorted)
        return false;
    qsort(sorted, reader->count, sizeof *sorted, compare_places);
    *size = 0;
    for (size_t i = 0; i < reader->count; *size = sorted[i++].end) {
        if (i > 0 && sorted[i].start < *size)
            return error_set(err, "%s: corrupt: the tensors '%s' and '%s' overlap", name,
                             sorted[i - 1].entry->string, sorted[i].entry->string);
        if (sorted[i].start > *size)
            return error_set(err, "%s: corrupt: a hole of %" PRId64 " bytes lies before '%s'", name,
                             sorted[i].start - *size, sorted[i].entry->string);
    }
    return true;
}

static bool check_length(struct reader *reader, int64_t size, struct error *err)
{
    struct input *input = reader->input;
    if (input->backing == INPUT_PIPE && size > SHORT_PIPE_SIZE) {
        input->promise = (struct promise){.size = reader->data_start + size, .maker = "its header"};
        return reader->count == 1 ||
               (input->request.member && !input_request_has_pattern(&input->request)) ||
               (reader->shared_readers = arena_alloc(input->arena, 1, sizeof(int), err));
    }
    if (!input_spool(input, (size_t)reader->data_start + SHORT_PIPE_SIZE, err))
        return false;
    int64_t available = input->size - reader->data_start;
    if (size > available)
        return error_set(
            err, "%s: truncated: the header promises %" PRId64 " bytes of data, %" PRId64 " follow",
            input->name, size, available);
    return size == available ||
           error_set(err, "%s: corrupt: %" PRId64 " trailing bytes leave a hole after the tensors",
                     input->name, available - size);
}

static bool take_shape(const char *name, const cJSON *extents, struct shape *shape,
                       struct error *err)
{
    if (!cJSON_IsArray(extents))
        return error_set(err, "%s: bad safetensors header: it needs one shape", name);
    for (const cJSON *extent = extents->child; extent; extent = extent->next) {
        if (shape->rank == RANK_MAX)
            return error_set(err, "%s: the rank is over the limit of %d", name, RANK_MAX);
        if (!take_size(extent, &shape->extent[shape->rank++]))
            return error_set(err,
                             "%s: bad safetensors header: the shape needs whole numbers from 0 to "
                             "2^53",
                             name);
    }
    return true;
}

static bool make_tensor(const struct reader *reader, const struct listed *tensor, const char *name,
                        struct data *item, struct error *err)
{
    const char *type = cJSON_GetStringValue(only_field(tensor->entry, "dtype"));
    struct element_format storage;
    struct shape shape = {0};
    int64_t size;
    if (!type)
        return error_set(err, "%s: bad safetensors header: it needs one dtype", name);
    if (!header_storage(type, &storage)) {
        error_set(err, "%s: the dtype '%.40s' is not one that can be read", name, type);
        return tree_refuse(reader->input->arena, item, REFUSED_TYPE, err);
    }
    if (!take_shape(name, only_field(tensor->entry, "shape"), &shape, err))
        return false;
    if (!shape_bytes(&shape, storage.dtype, &size))
        return error_set(err, "%s: the shape in the header is too large", name);
    if (storage.is_packed && size % 2 != 0)
        return error_set(err, "%s: corrupt: %s of shape %s ends within a byte", name, type,
                         shape_text(&shape).text);
    size /= storage.is_packed ? 2 : 1;
    if (size != tensor->end - tensor->start)
        return error_set(err,
                         "%s: corrupt: %s of shape %s needs %" PRId64
                         " bytes, but its data_offsets span %" PRId64,
                         name, type, shape_text(&shape).text, size, tensor->end - tensor->start);
    return stored_tensor(&(struct medium){name, reader->input, NULL, reader->shared_readers},
                         reader->data_start + tensor->start, storage, &shape, item, err);
}

static bool add_tensor(const struct reader *reader, const struct listed *tensor,
                       struct archive *archive, struct error *err)
{
    const struct input *input = reader->input;
    const char *key = tensor->entry->string;
    if (archive_find(archive, key))
        return error_set(err, "%s: bad safetensors header: duplicate key '%s'", input->name, key);
    struct data *item = archive_add(archive, key, err);
    if (!item || !tree_wants(archive->input, key))
        return item != NULL;
    const char *name = archive_name(input->arena, input->name, key, err);
    return name && (make_tensor(reader, tensor, name, item, err) ||
                    tree_refuse(input->arena, item, REFUSED_DAMAGE, err));
}

bool safetensors_read(struct input *input, struct data *data, struct error *err)
{
    struct reader reader = {.input = input, .scratch.budget = input->arena->budget};
    struct archive archive = {0};
    const cJSON *header;
    int64_t size;
    bool read = read_header(&reader, &header, err) && list_tensors(&reader, header, err) &&
                check_tiling(&reader, &size, err) && check_length(&reader, size, err) &&
                archive_begin(&archive, input, reader.count, err);
    for (size_t i = 0; read && i < reader.count; i++)
        read = add_tensor(&reader, &reader.tensors[i], &archive, err);
    *data = archive.record;
    data->metadata = reader.metadata;
    arena_release(&reader.scratch);
    return read;
}
