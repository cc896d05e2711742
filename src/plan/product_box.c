/* Cutting a product into tasks.
 *
 * A thin product uses each element a few times, so its boxes are cut to follow the order in memory
 * and to stay in cache. A broad one takes a wide *panel* of the right operand, which a lane packs
 * or uploads once, and streams bands of rows past it. */
#include "base/sizes.h"
#include "plan/product.h"
#include "plan/window.h"

enum {
    PORTS = PRODUCT_SIDES + 1,
    BROAD = 8,           /* rows and columns, at least */
    SIDE_BY_SIDE = 8,    /* results of a thin box, at least, so that their chains overlap */
    CPU_ROW_STEP = 12,   /* a multiple of the rows of a CPU's tile */
    TILE_STEP = 64,      /* and of the columns, and of both sides of a GPU's */
    BAND_ROWS = 144,     /* on the CPU, enough to pay for a pass over the panel */
    SQUARE_SIDE = 1024,  /* rows and columns, where the terms are too many for one panel */
    PANEL_COLUMNS = 512, /* a panel that would be narrower has its terms cut instead */
    CACHED_UNITS = 2,
    MANY_MATRICES = 8
};

/* The most bytes of the left load, the right load and the totals, in units. */
static const int64_t thin_units[PORTS] = {CACHED_UNITS, CACHED_UNITS, CACHED_UNITS};
static const int64_t device_units[PORTS] = {8, 16, 8};
static const int64_t panel_units[PORTS] = {32, 64, 32};
static const int64_t one_band_units[PORTS] = {32, 8, 32};
/* Many matrices are tasks enough, and whole ones are written in long runs. */
static const int64_t batched_units[PORTS] = {32, 32, 32};

struct box_cutter {
    const struct section *section;
    const struct product *product;
    struct box box;
    int64_t unit;
    bool on_device;
};

/* The store follows the loads. A load is packed, and costs time, along all the axes of its matrix,
 * so here it moves along those even if it is broadcast. */
static struct access access_of(const struct section *section, int index)
{
    struct access access = section->loads[index].access;
    int64_t *end = access.stride + section->domain.rank;
    if (index < PRODUCT_SIDES) {
        int own = index == PRODUCT_LEFT ? PRODUCT_ROWS : PRODUCT_COLUMNS;
        end[own] += end[own] == 0;
        end[PRODUCT_TERMS] += end[PRODUCT_TERMS] == 0;
    }
    return access;
}

static int64_t count_of(const struct box_cutter *cutter, int index)
{
    struct access access = access_of(cutter->section, index);
    int64_t count = 1;
    for (int axis = 0; axis < cutter->box.rank; axis++)
        if (access.stride[axis] != 0 &&
            __builtin_mul_overflow(count, cutter->box.extent[axis], &count))
            return INT64_MAX;
    return count;
}

static bool fits(const struct box_cutter *cutter, int index, const int64_t *units)
{
    const struct port *port = &cutter->section->loads[index];
    struct window window;
    window_init(&window, port, &cutter->box, index < PRODUCT_SIDES);
    size_t size = index < PRODUCT_SIDES ? dtype_size(cutter->product->arithmetic)
                                        : product_total_size(cutter->product);
    int64_t most = units[index] * cutter->unit;
    return window.size <= most / (int64_t)dtype_size(port->dtype) &&
           count_of(cutter, index) <= most / (int64_t)size;
}

static int64_t step_of(const struct box_cutter *cutter, int axis)
{
    axis -= cutter->box.rank;
    if (axis == PRODUCT_TERMS)
        return PRODUCT_CHAIN;
    return axis == PRODUCT_ROWS && !cutter->on_device ? CPU_ROW_STEP : TILE_STEP;
}

/* Terms are cut only between chains. */
static bool can_halve(const struct box_cutter *cutter, int axis, int64_t least)
{
    return cutter->box.extent[axis] > (axis == cutter->box.rank - 1 ? PRODUCT_CHAIN : least);
}

static void halve(struct box_cutter *cutter, int axis)
{
    int64_t *extent = &cutter->box.extent[axis], step = step_of(cutter, axis);
    int64_t half = size_divide_up(*extent, 2);
    *extent = *extent > step ? size_divide_up(half, step) * step : half;
}

/* Halves the axes below `end`, the port's outermost first, until the port fits or none can be. */
static void follow_memory(struct box_cutter *cutter, int index, const int64_t *units, int end,
                          int64_t least)
{
    int axes[RANK_MAX];
    struct access access = access_of(cutter->section, index);
    int count = access_order(&access, cutter->box.rank, axes);
    /* If enough results are neighbours in memory, outer axes need not add any. */
    bool runs = count > 0 && axes[0] < cutter->box.rank - 1 && cutter->box.extent[axes[0]] >= least;
    while (count-- > 0)
        while (axes[count] < end && can_halve(cutter, axes[count], runs && count > 0 ? 1 : least) &&
               !fits(cutter, index, units))
            halve(cutter, axes[count]);
}

static void cut_down(struct box_cutter *cutter, int axis, int64_t most)
{
    axis += cutter->box.rank;
    while (cutter->box.extent[axis] > most && can_halve(cutter, axis, 1))
        halve(cutter, axis);
}

static int64_t count_matrices(const struct section *section)
{
    struct box batch = section->domain;
    batch.rank -= PRODUCT_AXES;
    return box_count(&batch, false);
}

/* Returns the units that the box may take. */
static const int64_t *cut_broad(struct box_cutter *cutter)
{
    const struct box *box = &cutter->box;
    const int64_t *units = cutter->on_device ? device_units : thin_units;
    for (int port = 0; port < PORTS; port++)
        follow_memory(cutter, port, units, box->rank - PRODUCT_AXES, 1);
    units = cutter->on_device ? device_units : panel_units;
    int64_t size = (int64_t)dtype_size(cutter->product->arithmetic);
    int64_t panel = units[PRODUCT_RIGHT] * cutter->unit / size;
    int64_t terms = product_extent(box, PRODUCT_TERMS);
    int64_t columns = product_extent(box, PRODUCT_COLUMNS);
    if (terms > panel / size_clamp(columns, PANEL_COLUMNS / 2, PANEL_COLUMNS)) {
        /* Only boxes of results are shared among threads, so the rows are halved at least once. */
        int64_t rows = size_max(product_extent(box, PRODUCT_ROWS) - 1, BROAD);
        cut_down(cutter, PRODUCT_ROWS,
                 size_min(rows, size_clamp(columns / 2, BAND_ROWS, SQUARE_SIDE)));
        cut_down(cutter, PRODUCT_COLUMNS, SQUARE_SIDE);
        cut_down(cutter, PRODUCT_TERMS, panel / SQUARE_SIDE / 2);
    } else if (!cutter->on_device) {
        int64_t cached = CACHED_UNITS * cutter->unit / size / (terms + columns);
        if (product_extent(box, PRODUCT_ROWS) <= BAND_ROWS)
            units =
                count_matrices(cutter->section) < MANY_MATRICES ? one_band_units : batched_units;
        cut_down(cutter, PRODUCT_ROWS, size_max(BAND_ROWS, cached));
    }
    for (int port = 0; port < PORTS; port++) {
        for (int axis; !fits(cutter, port, units); halve(cutter, axis)) {
            bool is_tall = product_extent(box, PRODUCT_ROWS) > product_extent(box, PRODUCT_COLUMNS);
            bool cuts_rows = port == PRODUCT_SIDES ? is_tall : port == PRODUCT_LEFT;
            if (!can_halve(cutter, axis = box->rank + (cuts_rows ? PRODUCT_ROWS : PRODUCT_COLUMNS),
                           BROAD))
                break;
        }
    }
    return units;
}

void product_choose_box(struct section *section, struct product *product, int64_t unit,
                        bool on_device)
{
    struct box_cutter cutter = {section, product, section->domain, unit, on_device};
    const struct box *box = &cutter.box;
    const int64_t *units = on_device ? device_units : thin_units;
    if (product_extent(box, PRODUCT_ROWS) >= BROAD && product_extent(box, PRODUCT_COLUMNS) >= BROAD)
        units = cut_broad(&cutter);
    for (int pass = 0; pass < 2; pass++)
        for (int port = 0; port < PORTS; port++)
            follow_memory(&cutter, port, units, box->rank, pass == 0 ? SIDE_BY_SIDE : 1);
    for (int side = 0; side < PRODUCT_SIDES; side++)
        product->counts[side] = count_of(&cutter, side);
    struct access right = access_of(section, PRODUCT_RIGHT);
    product->has_one_right = true;
    product->uses_right_once =
        product_extent(box, PRODUCT_ROWS) == product_extent(&section->domain, PRODUCT_ROWS);
    for (int axis = 0; axis < box->rank; axis++) {
        bool is_batch = axis < box->rank - PRODUCT_AXES;
        if (right.stride[axis] != 0 &&
            (is_batch || box->extent[axis] < section->domain.extent[axis]))
            product->has_one_right = false;
        product->uses_right_once &= !is_batch || right.stride[axis] != 0;
    }
    section->workload = (struct workload){.program = &section->program,
                                          .largest = *box,
                                          .splits = product_extent(box, PRODUCT_TERMS) <
                                                    product_extent(&section->domain, PRODUCT_TERMS),
                                          .product = product};
}
