/* The inputs of a run, and the parts of a request that mean the same in every format. */
#include "io/inputs.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "base/table.h"
#include "base/threads.h"
#include "io/detect.h"
#include "io/json/json.h"
#include "io/watch.h"

struct inputs {
    struct arena *arena;
    int threads;
    struct descriptors share;
    struct spill spill;
    struct table pipes; /* of struct input, by device and inode */
    struct input *first, **last;
};

struct inputs *inputs_create(struct arena *arena, int threads, struct error *err)
{
    struct inputs *inputs = arena_alloc(arena, 1, sizeof *inputs, err);
    if (!inputs)
        return NULL;
    inputs->arena = arena;
    inputs->threads = (int)size_clamp(threads, 1, THREADS_MAX);
    inputs->last = &inputs->first;
    descriptors_init(&inputs->share);
    return spill_init(&inputs->spill, arena, err) ? inputs : NULL;
}

static struct input *new_input(struct inputs *inputs, const struct input_request *request,
                               struct error *err)
{
    struct input *input = arena_alloc(inputs->arena, 1, sizeof *input, err);
    char *path =
        input ? arena_copy(inputs->arena, request->path, strlen(request->path), err) : NULL;
    if (!path)
        return NULL;
    input->name = strcmp(path, "-") == 0 ? "standard input" : path;
    input->request = *request;
    input->request.path = path;
    input->arena = inputs->arena;
    input->share = &inputs->share;
    input->spill = &inputs->spill;
    input->threads = inputs->threads;
    input->held.budget = inputs->arena->budget;
    return input;
}

static bool is_same_file(const void *item, const void *key)
{
    const struct stat *a = &((const struct input *)item)->status, *b = key;
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* This comes before opening, because a FIFO whose writer has gone would block for ever. */
static bool claim_pipe(struct inputs *inputs, struct input *input, struct error *err)
{
    struct stat *status = &input->status;
    if (!input_status(input->request.path, input->name, status, err))
        return false;
    if (S_ISREG(status->st_mode))
        return true;
    uint64_t hash = table_hash(0, &status->st_ino, sizeof status->st_ino);
    if (table_find(&inputs->pipes, hash, is_same_file, status)) {
        error_set(err, "%s: the same pipe is given twice, but can be read only once", input->name);
        return error_hint(err, "give it once, and use its name twice in the program");
    }
    return table_add(&inputs->pipes, inputs->arena, hash, input, err);
}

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
    [DATA_RECORD] = "a record",
};

/* A table keeps its index. */
static bool keep_matches(const struct input *input, struct data *data, struct error *err)
{
    size_t count = data->has_index;
    for (size_t i = count; i < data->count; i++)
        if (input_request_matches(&input->request, data->items[i].key))
            data->items[count++] = data->items[i];
    data->count = count;
    data->is_selection = true;
    return count > data->has_index ||
           error_set(err, "%s: no member matches '%s'", input->name, input->request.member) ||
           error_hint(err, "the program 'keys(x)' lists the members");
}

static bool pick_member(const struct input *input, struct data *data, struct error *err)
{
    const char *member = input->request.member;
    if (data->kind != DATA_RECORD)
        return error_set(err, "%s: cannot pick '#%s': the file holds %s, not a record", input->name,
                         member, kind_names[data->kind]);
    for (size_t i = 0; i < data->count; i++) {
        if (strcmp(data->items[i].key, member) == 0) {
            const struct metadata *metadata = data->metadata;
            *data = data->items[i];
            data->key = NULL;
            data->metadata = metadata;
            return check_usable(data, err);
        }
    }
    if (input_request_has_pattern(&input->request))
        return keep_matches(input, data, err);
    struct spelling spelling = {.word = member};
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

bool inputs_open(struct inputs *inputs, const struct input_request *request, struct data *data,
                 struct error *err)
{
    struct input *input = new_input(inputs, request, err);
    const struct format *format;
    struct data found = {0};
    if (!input)
        return false;
    while (*inputs->last)
        inputs->last = &(*inputs->last)->next;
    *inputs->last = input;
    if (!claim_pipe(inputs, input, err) || !input_open(input, err) ||
        !detect_format(input, &format, err) || !format->read(input, &found, err) ||
        !check_usable(&found, err))
        return false;
    if (request->member && !pick_member(input, &found, err))
        return false;
    if (request->has_shape && !apply_shape(input, &found, err))
        return false;
    *data = found;
    data->note = input->note;
    data->has_overflowed = input->has_overflowed;
    return true;
}

bool inputs_include(const struct inputs *inputs, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    const struct input *input = inputs->first;
    while (input && !is_same_file(input, &status))
        input = input->next;
    return input != NULL;
}

bool inputs_parse_json(struct inputs *inputs, const char *name, const char *text, struct data *data,
                       struct error *err)
{
    static const char padding[INPUT_PADDING];
    struct input *input = new_input(inputs, &(struct input_request){.path = name}, err);
    if (!input)
        return false;
    size_t size = strlen(text);
    struct data found = {0};
    bool ok = buffer_append(&input->held, text, size, err) &&
              buffer_append(&input->held, padding, sizeof padding, err);
    input->backing = INPUT_MEMORY;
    input->held.size = size;
    ok = ok && json_read(input, &found, err) && check_usable(&found, err);
    input_unload(input);
    if (ok)
        *data = found;
    return ok;
}

bool inputs_verify(struct inputs *inputs, struct error *err)
{
    for (struct input *input = inputs->first; input; input = input->next)
        if (!input_verify(input, err))
            return false;
    return true;
}

void inputs_blame(const struct inputs *inputs, struct error *err)
{
    const struct input *input = inputs->first;
    while (input && !watch_blame(input, err))
        input = input->next;
}
