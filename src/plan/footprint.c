/* Adds up the buffers of the worker and of the lane. */
#include "plan/footprint.h"

#include "base/sizes.h"
#include "plan/window.h"

enum {
    ALL_BUFFERS = 8,    /* together they may be this many times the size allowed to one */
    CACHED_BUFFERS = 2, /* and this many times stay in a CPU's cache */
    SMALL_FRACTION = 4, /* of a buffer: smaller tasks cost more in calls than the cache saves */
    MANY_COLUMNS = 1024,
    DEVICE_TILES_SHARE = 64,     /* of the device, for what one task keeps between its phases */
    DEVICE_POINTS_PER_STATE = 32 /* that its first pass leaves */
};

/* A launch that runs for seconds freezes a display. */
static const int64_t device_operations_max = INT64_C(1) << 32;

struct buffers {
    int64_t largest, all;
};

static void count_buffer(struct buffers *buffers, int64_t size)
{
    buffers->largest = size_max(buffers->largest, size);
    buffers->all += size;
}

/* The CPU packs every load and tile. A device has buffers only for what crosses to it. */
static void count_cells(const struct section *section, const struct box *box, bool has_device,
                        struct buffers *buffers)
{
    const struct program *program = &section->program;
    int64_t kept = box_count(box, false), all = kept * box_count(box, true);
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        int64_t count = has_device ? 0 : cell->wide ? all : kept;
        if (cell->kind == CELL_LOAD && !section->loads[cell->index].storage->on_device) {
            struct window window;
            window_init(&window, &section->loads[cell->index], box, true);
            count = size_max(count, window.size);
        }
        if (cell->kind == CELL_LOAD || cell->kind == CELL_IOTA)
            count_buffer(buffers, count * (int64_t)dtype_size(cell->dtype));
    }
    for (int i = 0; i < program->instruction_count && !has_device; i++) {
        const struct cell *cell = &program->cells[program->instructions[i].result];
        if (cell->kind == CELL_TILE && program_widened_load(program, &program->instructions[i]) < 0)
            count_buffer(buffers, (cell->wide ? all : kept) * (int64_t)dtype_size(cell->dtype));
    }
}

static bool fits_device(const struct program *program, const struct box *box, int64_t device_size)
{
    int64_t kept = box_count(box, false), all = kept * box_count(box, true);
    int64_t size = (kept + all / DEVICE_POINTS_PER_STATE) * program_state_words(program) *
                   (int64_t)sizeof(uint64_t);
    bool keeps_wide = !program_can_split(program);
    for (int i = 0; i < program->cell_count && box->reduced; i++) {
        const struct cell *cell = &program->cells[i];
        if (cell->kind == CELL_TILE && (keeps_wide || !cell->wide))
            size += (cell->wide ? all : kept) * (int64_t)dtype_size(cell->dtype);
    }
    return size <= device_size / DEVICE_TILES_SHARE &&
           all * program->instruction_count <= device_operations_max;
}

bool footprint_fits(const struct section *section, const struct box *box,
                    const struct plan_options *options)
{
    bool has_device = options->device_size > 0,
         splits = box_count(box, true) < box_count(&section->domain, true);
    const struct program *program = &section->program;
    int64_t kept = box_count(box, false), all = kept * box_count(box, true);
    struct buffers buffers = {0};
    count_cells(section, box, has_device, &buffers);
    for (int i = 0; i < program->store_count; i++) {
        const struct sink *sink = section->stores[i].storage->sink;
        size_t size =
            sink && sink->encode ? sink->encoded_size : dtype_size(section->stores[i].dtype);
        if (!section->stores[i].storage->on_device)
            count_buffer(&buffers,
                         (program->cells[program->stores[i]].wide ? all : kept) * (int64_t)size);
    }
    if (!has_device || splits)
        buffers.all += kept * program_state_words(program) * (int64_t)sizeof(uint64_t);
    int64_t size = options->buffer_size;
    if (buffers.largest > size || buffers.all > ALL_BUFFERS * size)
        return false;
    /* A fold down many columns loses more by reading parts of rows than by leaving the cache. */
    int64_t cached = (splits && kept >= MANY_COLUMNS ? 2 : 1) * CACHED_BUFFERS * size;
    return has_device ? fits_device(program, box, options->device_size)
                      : buffers.all <= cached || buffers.largest <= size / SMALL_FRACTION;
}
