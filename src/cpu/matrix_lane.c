/* Where a stage has fewer batches than threads, a lane shares each large step among threads of its
 * own. */
#include "cpu/matrix_lane.h"

#include <stddef.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "matrix/matrix.h"

enum {
    PACKED_FROM = 512,      /* terms in all the sums of a product */
    SHARE_COST_MIN = 12000, /* elements that a thread should have to go through */
    TERMS_PER_ELEMENT = 16, /* of a packed product, that cost as much */
    ROW_GRAIN = 8,
    COLUMN_GRAIN = 32,
    PACKED_COLUMN_GRAIN = 24,
    TURNED_SIDE = 64 /* of the squares in which a copy transposes */
};

struct matrix_lane {
    struct lane lane;
    struct stepper stepper;
    struct arena arena; /* owns the lane too */
    const struct numeric_kernels *kernels;
    const struct batch_load *load;
    struct thread_pool *pool;
    int threads;
    char *room, *packing; /* the latter for each thread */

    const struct matrix_step *step;
    int shares;
};

static bool packs(const struct matrix_step *step)
{
    return step->kind == MATRIX_MULTIPLY &&
           step->height * step->width * step->from.columns >= PACKED_FROM;
}

static int64_t cost_of(const struct matrix_step *step)
{
    int64_t cost = step->to.rows * step->to.columns;
    switch (step->kind) {
    case MATRIX_MULTIPLY:
        return cost * size_divide_up(step->from.columns, TERMS_PER_ELEMENT) +
               step->from.rows * step->from.columns;
    case MATRIX_SWAP:
        return step->by.columns * step->width;
    case MATRIX_ROTATE:
        return step->by.columns * step->width;
    case MATRIX_SUBSTITUTE:
    case MATRIX_BACK_SUBSTITUTE:
        return cost * step->to.rows / 4;
    default:
        return cost;
    }
}

static void copy_turned(step_kernel *kernel, const struct matrix_step *step,
                        struct matrix_part part, int64_t end)
{
    for (int64_t i = part.top; i < part.bottom; i += TURNED_SIDE)
        for (int64_t j = part.left; j < part.right; j += TURNED_SIDE)
            kernel(step,
                   (struct matrix_part){part.matrix, i, size_min(i + TURNED_SIDE, part.bottom), j,
                                        size_min(j + TURNED_SIDE, part.right)},
                   end);
}

/* Where share number `index` begins. Those of a triangle have equal areas. */
static int64_t boundary(const struct matrix_lane *lane, int index, int64_t extent, int64_t grain,
                        bool is_triangle)
{
    double share = (double)index / lane->shares;
    share = is_triangle ? 1 - sqrt(1 - share) : share;
    return index == lane->shares
               ? extent
               : size_min(extent, (int64_t)(share * (double)extent / (double)grain + 0.5) * grain);
}

static void run_share(void *context, int index)
{
    const struct matrix_lane *lane = context;
    const struct matrix_step *step = lane->step;
    struct matrix_part part = {0, 0, step->height, 0, step->width};
    int64_t end = step->count;
    if (step->count >= lane->shares) {
        part.matrix = boundary(lane, index, step->count, 1, false);
        end = boundary(lane, index + 1, step->count, 1, false);
    } else if (step->height >= step->width) {
        bool is_triangle = step->kind == MATRIX_MULTIPLY && (step->options & MATRIX_UPPER);
        int64_t grain = step->width == 1 ? 1 : ROW_GRAIN;
        part.top = boundary(lane, index, step->height, grain, is_triangle);
        part.bottom = boundary(lane, index + 1, step->height, grain, is_triangle);
    } else {
        int64_t grain = packs(step) ? PACKED_COLUMN_GRAIN : COLUMN_GRAIN;
        part.left = boundary(lane, index, step->width, grain, false);
        part.right = boundary(lane, index + 1, step->width, grain, false);
    }
    if (part.top == part.bottom || part.left == part.right)
        return;
    step_kernel *kernel = lane->kernels->steps[step->is_complex];
    if (packs(step))
        for (; part.matrix < end; part.matrix++)
            lane->kernels->multiply(step, part, lane->packing + (size_t)index * PACKING_ROOM);
    else if (step->kind == MATRIX_COPY &&
             (step->from.step > 1 || (step->options & MATRIX_HERMITIAN)))
        copy_turned(kernel, step, part, end);
    else
        kernel(step, part, end);
}

static bool run_step(struct stepper *stepper, const struct matrix_step *step, struct error *err)
{
    (void)err;
    struct matrix_lane *lane =
        (struct matrix_lane *)((char *)stepper - offsetof(struct matrix_lane, stepper));
    int64_t shares = size_min(step->count * cost_of(step) / SHARE_COST_MIN,
                              size_max(step->count, step->height * step->width));
    lane->step = step;
    lane->shares = (int)size_clamp(shares, 1, lane->threads);
    thread_pool_run(lane->pool, lane->shares, run_share, lane);
    return true;
}

static bool fetch(struct stepper *stepper, void *to, const void *from, size_t size,
                  struct error *err)
{
    (void)stepper;
    (void)err;
    memcpy(to, from, size);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of every lane. */
static bool run_batch(struct lane *base, const struct task *task, unsigned *flags,
                      struct error *err)
{
    (void)flags;
    struct matrix_lane *lane = (struct matrix_lane *)base;
    struct matrix_batch batch = matrix_batch_of(lane->load, task->batch);
    batch.room = lane->room;
    return matrix_factorise(&lane->stepper, &batch, err);
}

static void close_lane(struct lane *base)
{
    struct arena arena = ((struct matrix_lane *)base)->arena;
    arena_release(&arena);
}

bool cpu_matrix_lane_open(const struct numeric_kernels *kernels, const struct batch_load *load,
                          struct budget *budget, struct lane **opened, struct error *err)
{
    struct arena arena = {.budget = budget};
    struct matrix_lane *lane = arena_alloc(&arena, 1, sizeof *lane, err);
    if (!lane)
        return false;
    size_t size = matrix_room(load);
    *lane = (struct matrix_lane){
        {run_batch, .close = close_lane},
        {run_step, fetch},
        arena,
        kernels,
        load,
        .threads = (int)size_clamp((int64_t)size / (PACKING_ROOM / 4), 1, load->threads)};
    if (!(lane->room = arena_block(&lane->arena, size, err)) ||
        !(lane->packing = arena_block(&lane->arena, (size_t)lane->threads * PACKING_ROOM, err)) ||
        !(lane->pool = thread_pool_create(&lane->arena, err))) {
        close_lane(&lane->lane);
        return false;
    }
    *opened = &lane->lane;
    return true;
}
