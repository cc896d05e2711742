/* The library lays a file out in a scratch file, without its tensors. That is copied to the output
 * with them in their places, so they are computed on all threads, and a pipe will do. */
#include <stdlib.h>

#include "base/file.h"
#include "base/sizes.h"
#include "io/dump.h"
#include "io/hdf5/hdf5.h"
#include "io/hdf5/libhdf5/calls.h"
#include "io/plugin.h"

enum { STEP_SIZE = 64 << 10 };

static int by_offset(const void *left, const void *right)
{
    const struct hdf5_place *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* What lies past the end of the scratch file was never written. */
static bool copy_layout(struct output *output, int fd, int64_t start, int64_t end,
                        struct error *err)
{
    for (size_t got; start < end; start += STEP_SIZE) {
        size_t size = (size_t)size_min(STEP_SIZE, end - start);
        char *room = output_room(output, size, err);
        if (!room ||
            !file_read(fd, SCRATCH_FILE_NAME, start, memset(room, 0, size), size, &got, err))
            return false;
        output_advance(output, size);
    }
    return true;
}

static bool fill_in(struct output *output, int fd, int64_t size, const struct buffer *list,
                    struct producer *producer, struct arena *scratch, struct error *err)
{
    struct hdf5_place *places = (struct hdf5_place *)list->bytes;
    size_t count = list->size / sizeof *places, later_count = 0;
    struct pouring *later = arena_alloc(scratch, count, sizeof *later, err);
    int64_t done = 0;
    if (!later || !output_allocate(output, size, err))
        return false;
    if (count > 0)
        qsort(places, count, sizeof *places, by_offset);
    for (size_t i = 0; i < count; i++) {
        const struct result *tensor = &places[i].tensor;
        if (!copy_layout(output, fd, done, places[i].offset, err) ||
            !(dump_can_wait(output, tensor)
                  ? dump_later(output, tensor, scratch, &later[later_count++], err)
                  : dump_tensor(output, tensor, producer, err)))
            return false;
        done = places[i].offset + dump_size(tensor);
    }
    return copy_layout(output, fd, done, size, err) &&
           producer->pour(producer, later, later_count, err);
}

bool hdf5_write(struct output *output, const struct result *result, const struct writing *writing,
                struct error *err)
{
    const struct hdf5_calls *calls = plugin_load(PLUGIN_HDF5, output->name, err);
    struct arena scratch = {.budget = output->arena->budget};
    struct buffer places = {.budget = scratch.budget};
    struct scratch_file file = {0};
    int64_t size;
    bool is_written = calls && scratch_file_open(&file, scratch.budget, err) &&
                      calls->lay_out(output, result, writing, file.fd, &size, &places, err) &&
                      fill_in(output, file.fd, size, &places, writing->producer, &scratch, err);
    scratch_file_close(&file);
    buffer_free(&places);
    arena_release(&scratch);
    return is_written;
}
