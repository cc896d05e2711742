/* Taking bytes from a pipe. */
#include "io/pipe.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/sizes.h"

enum {
    PIPE_SIZE = 1 << 20,  /* the most that Linux grants by default */
    STEP_SIZE = 64 << 10, /* of copies through the stack */
    COPY_BUDGETS_MAX = 256,
    FIRST_HELD_SIZE = 8 << 10 /* the steps of holding double from here */
};

void pipe_widen(const struct input *input)
{
    fcntl(input->fd, F_SETPIPE_SZ, PIPE_SIZE);
}

static bool fail_short_pipe(const struct input *input, struct error *err)
{
    return error_set(
        err, "%s: truncated: it ends at byte %" PRId64 " of the %" PRId64 " that %s promises",
        input->name, input->position, input->promise.size, input->promise.maker);
}

static bool fail_long_pipe(const struct input *input, struct error *err)
{
    const struct promise *promise = &input->promise;
    error_set(err, "%s: more bytes follow the %" PRId64 " that %s promises", input->name,
              promise->size, promise->maker);
    return promise->hint && error_hint(err, "%s", promise->hint);
}

static bool take_from_pipe(struct input *input, void *bytes, size_t size, size_t *got,
                           struct error *err)
{
    if (input->unpacking ? !input->unpacking->take(input->unpacking, bytes, size, got, err)
                         : !file_read(input->fd, input->name, FILE_IN_ORDER, bytes, size, got, err))
        return false;
    input->position += (int64_t)*got;
    return true;
}

/* Stops early at the end of the pipe. */
static bool skip_pipe_to(struct input *input, int64_t offset, struct error *err)
{
    char discarded[STEP_SIZE];
    for (size_t got = 1; got > 0 && input->position < offset;) {
        size_t size = (size_t)size_min(STEP_SIZE, offset - input->position);
        if (!take_from_pipe(input, discarded, size, &got, err))
            return false;
    }
    return true;
}

bool pipe_read_some(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                    struct error *err)
{
    size_t held = (size_t)size_clamp((int64_t)input->held.size - offset, 0, (int64_t)size);
    input->was_read = true;
    if (held > 0)
        memcpy(bytes, input->held.bytes + offset, held);
    *got = 0;
    offset += (int64_t)held;
    if (held < size && offset < input->position)
        return error_set(err, "%s: a pipe cannot be read twice", input->name);
    if (held < size && !(skip_pipe_to(input, offset, err) &&
                         take_from_pipe(input, (char *)bytes + held, size - held, got, err)))
        return false;
    *got += held;
    return true;
}

bool pipe_read(struct input *input, int64_t offset, void *bytes, size_t size, struct error *err)
{
    size_t got;
    return pipe_read_some(input, offset, bytes, size, &got, err) &&
           (got == size || fail_short_pipe(input, err));
}

bool pipe_hold(struct input *input, size_t size, struct error *err)
{
    struct buffer *held = &input->held;
    for (size_t step = 0, got = 0; got == step && held->size < size; held->size += got) {
        step = (size_t)size_clamp((int64_t)held->size, FIRST_HELD_SIZE, PIPE_SIZE);
        if (step > size - held->size)
            step = size - held->size;
        if (!buffer_reserve(held, step, err) ||
            !take_from_pipe(input, held->bytes + held->size, step, &got, err))
            return false;
    }
    return true;
}

static bool check_promise(const struct input *input, struct error *err)
{
    if (input->promise.size == 0 || input->position == input->promise.size)
        return true;
    return input->position < input->promise.size ? fail_short_pipe(input, err)
                                                 : fail_long_pipe(input, err);
}

static bool append_to_copy(struct input *input, const void *bytes, size_t size, struct error *err)
{
    return scratch_file_grow(&input->copy, size, err) &&
           (file_write(input->copy.fd, scratch_file_folder(), FILE_IN_ORDER, bytes, size, err) ||
            error_hint(err, "%s is a pipe, which is copied to $TMPDIR", input->name));
}

/* An endless pipe, or a file that swells without end, must not fill the disk. */
static bool check_length(const struct input *input, struct error *err)
{
    uint64_t length = (uint64_t)input->position;
    if (input->promise.size || !(input->is_text || input->unpacking))
        return true;
    if (length / COPY_BUDGETS_MAX > input->arena->budget->limit)
        return error_set(err, "%s: is over %d times as long as the memory budget", input->name,
                         COPY_BUDGETS_MAX) ||
               error_hint(err, "raise $TENSQ_MEMORY, or give a plain file; for lines that never "
                               "end, use --stream");
    return input->copy.room == 0 || length <= input->copy.room / 2 ||
           error_set(err, "%s: its copy would take over half of the free space in %s", input->name,
                     scratch_file_folder()) ||
           error_hint(err, "set TMPDIR to a folder with more room, or give a plain file; for lines "
                           "that never end, use --stream");
}

bool pipe_copy(struct input *input, struct error *err)
{
    if (!append_to_copy(input, input->held.bytes, input->held.size, err))
        return false;
    char bytes[STEP_SIZE];
    for (size_t got = sizeof bytes; got == sizeof bytes;) {
        if (!take_from_pipe(input, bytes, sizeof bytes, &got, err))
            return false;
        if (input->promise.size && input->position > input->promise.size)
            break;
        if (!check_length(input, err) || !append_to_copy(input, bytes, got, err))
            return false;
    }
    return check_promise(input, err);
}

bool pipe_verify(struct input *input, struct error *err)
{
    return input->promise.size == 0 || (input->unpacking && !input->was_read) ||
           (skip_pipe_to(input, input->promise.size + 1, err) && check_promise(input, err));
}
