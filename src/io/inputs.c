/* The inputs of a run. */
#include "io/inputs.h"

#include "base/sizes.h"
#include "base/table.h"
#include "base/threads.h"
#include "io/compression/unpack.h"
#include "io/detect.h"
#include "io/json/json.h"
#include "io/pick.h"
#include "io/watch.h"

struct inputs {
    struct arena *arena;
    int threads;
    struct descriptors share;
    struct spill spill;
    struct pager pager;
    struct chunk_cache *chunk_cache;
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
    return spill_init(&inputs->spill, arena, err) && pager_init(&inputs->pager, arena, err) ? inputs
                                                                                            : NULL;
}

static struct input *new_input(struct inputs *inputs, const struct input_request *request,
                               struct error *err)
{
    struct input *input = arena_alloc(inputs->arena, 1, sizeof *input, err);
    char *path =
        input ? arena_copy(inputs->arena, request->path, strlen(request->path), err) : NULL;
    if (!path)
        return NULL;
    input->name = input_name_of(path);
    input->request = *request;
    input->request.path = path;
    input->arena = inputs->arena;
    input->share = &inputs->share;
    input->spill = &inputs->spill;
    input->pager = &inputs->pager;
    input->chunk_cache = &inputs->chunk_cache;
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

/* A folder is opened as the file that marks it, and a compressed file as a pipe of what it holds.
 */
static bool open_content(struct inputs *inputs, struct input **input, const struct format **format,
                         struct error *err)
{
    struct input_request *request = &(*input)->request;
    const struct compression *compression;
    struct folder_mark mark;
    *format = strcmp(request->path, "-") == 0 ? NULL : format_of_folder(request->path, &mark);
    if (*format &&
        !(request->path = arena_print(inputs->arena, err, "%s/%s", request->path, mark.name)))
        return false;
    if (!claim_pipe(inputs, *input, err) || !input_open(*input, err))
        return false;
    return *format || (detect_compression(*input, &compression, err) &&
                       (!compression || (*input = unpack_open(*input, compression, err))) &&
                       detect_format(*input, format, err));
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
    if (!open_content(inputs, &input, &format, err))
        return false;
    bool states_types = format->binary && !format->takes_dtype;
    if (!format->read(input, &found, err))
        return states_types && request->has_dtype && !*err->hint &&
               error_hint(err, DETECT_RAW_HINT);
    if (!pick_requested(input, states_types, &found, err))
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

bool inputs_reach_beyond(const struct inputs *inputs, const char *path)
{
    const struct input *input = inputs->first;
    while (input && strcmp(input->request.path, path) == 0)
        input = input->next;
    return input != NULL;
}

bool inputs_parse_json(struct inputs *inputs, const struct input_request *request, const char *text,
                       size_t size, struct data *data, struct error *err)
{
    static const char padding[INPUT_PADDING];
    struct input *input = new_input(inputs, request, err);
    if (!input)
        return false;
    struct data found = {0};
    bool ok = buffer_append(&input->held, text, size, err) &&
              buffer_append(&input->held, padding, sizeof padding, err);
    input->backing = INPUT_MEMORY;
    input->size = (int64_t)(input->held.size = size);
    ok = ok && json_read(input, &found, err) && pick_requested(input, false, &found, err);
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
