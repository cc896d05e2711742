/* A box grows from one point along the axes that make reads and writes long, until its buffers
 * reach the size that the cache favours. */
#include "plan/tiling.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "plan/fold_order.h"
#include "plan/footprint.h"
#include "plan/window.h"

enum {
    LOPSIDED_BUFFERS = 4,   /* elements for each byte of that size, in a box stretched by need */
    CROSS_RUN_SIZE = 256,   /* bytes read from each row of a transposed input */
    FOLDED_RUN_SIZE = 128,  /* the same, if all its axes are folded */
    LONG_RUN_FRACTION = 16, /* of a buffer: the elements written to each row of its output */
    ROW_RUN = 1024,         /* elements moved at once beside a row that is held whole */
    FOLD_DEPTH = 8,         /* reduced points that make folding cheaper than merging */
    SHORT_ROW = 128, /* reduced points that are quicker to transpose than to fold row by row */
    LONG_ENOUGH = 48 /* points that make an axis worth looping over innermost */
};

enum {
    LONG_RUN_MAX = 16 << 10,
    DEVICE_FOLD_DEPTH = 128, /* as FOLD_DEPTH, where merging means a copy to the host */
    DEVICE_POINTS = 512      /* in a box without buffers, for each byte of a buffer's size */
};

/* Launches number their points with 32 bits. */
static const int64_t device_points_max = INT64_C(1) << 30;

struct tiler {
    const struct section *section;
    const struct plan_options *options;
    const struct port *lead; /* the load with the most elements, or NULL */
    bool whole_rows;
    struct box box;
};

static bool is_reduced(const struct box *box, int axis)
{
    return box->reduced >> axis & 1;
}

static int64_t points(const struct box *box)
{
    return box_count(box, false) * box_count(box, true);
}

static bool has_device(const struct tiler *tiler)
{
    return tiler->options->device_size > 0;
}

static int64_t elements_loaded(const struct section *section, const struct port *load)
{
    int64_t count = load->storage ? 1 : 0;
    for (int axis = 0; axis < section->domain.rank; axis++)
        count *= load->access.stride[axis] != 0 ? section->domain.extent[axis] : 1;
    return count;
}

static const struct port *find_lead(const struct section *section)
{
    const struct port *lead = NULL;
    int64_t most = 1;
    for (int i = 0; i < section->program.load_count; i++) {
        int64_t count = elements_loaded(section, &section->loads[i]);
        if (count > most) {
            lead = &section->loads[i];
            most = count;
        }
    }
    return lead;
}

/* Grows the box along an access's own order until one run of it has `wanted` elements. */
static void grow_run(struct tiler *tiler, const struct access *access, int64_t wanted)
{
    int axes[RANK_MAX], count = access_order(access, tiler->box.rank, axes);
    for (int i = 0; i < count && wanted > 1; i++) {
        int64_t whole = tiler->section->domain.extent[axes[i]],
                *extent = &tiler->box.extent[axes[i]];
        *extent = size_max(*extent, size_min(whole, wanted));
        wanted /= whole;
    }
}

/* Grows the box along one axis, up to `total` points. Returns whether the axis is now whole. */
static bool fill_axis(struct tiler *tiler, int axis, int64_t total)
{
    int64_t whole = tiler->section->domain.extent[axis], *extent = &tiler->box.extent[axis];
    int64_t room = size_min(whole, total / (points(&tiler->box) / *extent));
    /* Tasks of 2^k reduced points are whole subtrees, and merge cheaply. */
    if (room > 0 && room < whole && is_reduced(&tiler->box, axis))
        room = size_floor_power_of_two(room);
    *extent = size_max(*extent, room);
    return *extent == whole;
}

/* Grows the box to `total` points, in the order of the access if there is one, then in C order. */
static void fill(struct tiler *tiler, const struct access *access, uint32_t allowed, int64_t total)
{
    int axes[RANK_MAX], count = access ? access_order(access, tiler->box.rank, axes) : 0;
    for (int i = 0; i < count; i++)
        if (!fill_axis(tiler, axes[i], total))
            return;
    for (int axis = tiler->box.rank; axis-- > 0;)
        if ((allowed >> axis & 1) && !fill_axis(tiler, axis, total))
            return;
}

/* The points that a box may have when it is stretched by need. */
static int64_t lopsided_limit(const struct tiler *tiler)
{
    return size_max(LOPSIDED_BUFFERS * tiler->options->buffer_size, tiler->options->row_limit);
}

/* Makes the box's points on the chosen axes consecutive in C order: the last axes whole, one in
 * part, the rest single. It may grow for that, up to a limit. */
static void make_consecutive(struct tiler *tiler, uint32_t axes)
{
    struct box *box = &tiler->box, wanted = *box;
    int64_t limit = size_max(points(box), lopsided_limit(tiler));
    int first = box->rank;
    for (int axis = box->rank; axis-- > 0;) {
        if ((axes >> axis & 1) && box->extent[axis] > 1) {
            box->extent[axis] = 1;
            first = axis;
        }
    }
    for (int axis = box->rank; axis-- > first;) {
        if (!(axes >> axis & 1))
            continue;
        int64_t extent = axis == first ? wanted.extent[axis] : tiler->section->domain.extent[axis];
        box->extent[axis] = size_clamp(limit / points(box), 1, extent);
        if (box->extent[axis] < extent)
            return;
    }
}

/* As grow_run, within the room that rows held whole leave. */
static void grow_beside_rows(struct tiler *tiler, const struct access *access, int64_t wanted)
{
    grow_run(tiler, access, size_min(wanted, lopsided_limit(tiler) / points(&tiler->box)));
}

/* A load as large as the lead that runs across the domain's last axis, or NULL. */
static const struct port *find_crossed(const struct tiler *tiler)
{
    const struct section *section = tiler->section;
    int last = section->domain.rank - 1, axes[RANK_MAX];
    for (int i = 0; tiler->lead && i < section->program.load_count; i++) {
        const struct port *load = &section->loads[i];
        if (load->access.stride[last] != 0 && access_order(&load->access, last + 1, axes) > 1 &&
            axes[0] != last &&
            elements_loaded(section, load) == elements_loaded(section, tiler->lead))
            return load;
    }
    return NULL;
}

/* The first that is wide, or narrow; or NULL. */
static const struct port *find_store(const struct section *section, bool wide)
{
    for (int i = 0; i < section->program.store_count; i++)
        if (program_store_is_wide(&section->program, i) == wide)
            return &section->stores[i];
    return NULL;
}

static void shape_for_stores(struct tiler *tiler, int64_t total)
{
    const struct access *store = &find_store(tiler->section, tiler->box.reduced != 0)->access;
    const struct port *crossed = find_crossed(tiler);
    int64_t long_run = size_min(tiler->options->buffer_size / LONG_RUN_FRACTION, LONG_RUN_MAX);
    int64_t columns = tiler->options->row_limit / points(&tiler->box);
    /* Columns that are held whole are read and written a run of each row at a time. */
    if (tiler->box.reduced && !crossed && !is_reduced(&tiler->box, tiler->box.rank - 1))
        grow_run(tiler, store, size_min(long_run, columns));
    if (tiler->box.reduced)
        grow_run(tiler, store, ROW_RUN);
    if (crossed)
        grow_beside_rows(tiler, &crossed->access,
                         CROSS_RUN_SIZE / (int64_t)dtype_size(crossed->dtype));
    /* Each load has a buffer for the whole box, so many of them get shorter runs. */
    if (crossed && !tiler->box.reduced)
        grow_run(tiler, store, long_run / size_max(tiler->section->program.load_count / 2, 1));
    fill(tiler, NULL, UINT32_MAX, total);
}

static void shape_for_folding(struct tiler *tiler, int64_t total)
{
    const struct access *lead = tiler->lead ? &tiler->lead->access : NULL;
    if (!tiler->whole_rows)
        fill(tiler, NULL, tiler->box.reduced,
             size_min(has_device(tiler) ? DEVICE_FOLD_DEPTH : FOLD_DEPTH, total));
    else if (lead)
        grow_beside_rows(tiler, lead, ROW_RUN);
    fill(tiler, lead, UINT32_MAX, total);
}

static bool stores_span_domain(const struct tiler *tiler)
{
    return !tiler->section->domain.reduced ||
           (tiler->whole_rows && program_stores_kind(&tiler->section->program, true));
}

static void shape_box(struct tiler *tiler, int64_t total)
{
    const struct box *domain = &tiler->section->domain;
    tiler->box = *domain;
    for (int axis = 0; axis < domain->rank; axis++)
        if (!tiler->whole_rows || !is_reduced(domain, axis))
            tiler->box.extent[axis] = 1;
    if (stores_span_domain(tiler))
        shape_for_stores(tiler, total);
    else
        shape_for_folding(tiler, total);
}

/* A box that runs across its lead has been stretched over whole rows, whose elements are put in
 * order before they are folded. Fewer such rows stay in the cache. */
static void thin_out(struct tiler *tiler, int64_t points_before)
{
    int axes[RANK_MAX];
    if (has_device(tiler) || !tiler->lead || find_crossed(tiler) != tiler->lead)
        return;
    access_order(&tiler->lead->access, tiler->box.rank, axes);
    for (int axis = 0; axis < axes[0]; axis++)
        if (is_reduced(&tiler->box, axis) && tiler->box.extent[axis] > 1)
            return;
    int64_t *extent = &tiler->box.extent[axes[0]];
    int64_t least = FOLDED_RUN_SIZE / (int64_t)dtype_size(tiler->lead->dtype);
    if (is_reduced(&tiler->box, axes[0]) && !tiler->whole_rows)
        *extent =
            size_min(*extent, size_max(least, points_before / (points(&tiler->box) / *extent)));
}

/* Growing where the lead is broadcast, as for the distances of pairs, reads no more of it. So then
 * the box has no use for its first length, and keeps its size. */
static void make_results_consecutive(struct tiler *tiler)
{
    struct box *box = &tiler->box, before = *box;
    int first = -1;
    double growth = 1;
    make_consecutive(tiler, ~box->reduced);
    for (int axis = 0; tiler->lead && axis < box->rank; axis++) {
        if (first >= 0 && tiler->lead->access.stride[axis] == 0)
            growth *= (double)box->extent[axis] / (double)before.extent[axis];
        else if (first < 0 && !is_reduced(box, axis) && box->extent[axis] > 1)
            first = axis;
    }
    if (growth > 1)
        box->extent[first] =
            size_clamp((int64_t)((double)before.extent[first] / growth), 1, box->extent[first]);
}

/* The order that folds and sinks need comes before what the cache favours. */
static void keep_order(struct tiler *tiler)
{
    if (stores_span_domain(tiler)) {
        if (storage_is_ordered(tiler->section->stores->storage))
            make_consecutive(tiler, UINT32_MAX);
        return;
    }
    int64_t points_before = points(&tiler->box);
    make_consecutive(tiler, tiler->box.reduced);
    thin_out(tiler, points_before);
    const struct storage *stored = find_store(tiler->section, false)->storage;
    bool may_be_file =
        stored->sink ? !stored->sink->memory
                     : !stored->needs_memory && storage_size(stored) > tiler->options->cache_size;
    if (!stored->on_device && may_be_file)
        make_results_consecutive(tiler);
}

/* Follows the lead's order in memory, unless that would make the CPU's innermost loop short. */
static bool keeps_inside(const struct tiler *tiler)
{
    int64_t kept = box_count(&tiler->box, false), reduced = box_count(&tiler->box, true), run = 1;
    if (!has_device(tiler) && reduced < SHORT_ROW && kept > reduced)
        return true;
    int axes[RANK_MAX];
    int count = tiler->lead ? access_order(&tiler->lead->access, tiler->box.rank, axes) : 0;
    for (int i = 0; i < count && !is_reduced(&tiler->box, axes[i]); i++)
        run *= tiler->box.extent[axes[i]];
    return has_device(tiler) ? run > 1 : run >= LONG_ENOUGH;
}

void tiling_choose(struct section *section, const struct plan_options *options)
{
    const struct link *link = section->link;
    const struct program *program = &section->program;
    if (section->core || section->workload.product)
        return;
    const struct port *lead = find_lead(section);
    if (lead && !link && !program_stores_kind(program, true))
        fold_order_follow(section, lead);
    /* A load or store program has only a task's share of its domain at a time. */
    struct section share = *section;
    share.domain = link ? link->task : section->domain;
    struct tiler tiler = {&share, options, lead,
                          .whole_rows = !program_can_split(program) || (link && !link->folds)};
    int64_t total = has_device(&tiler)
                        ? size_min(DEVICE_POINTS * options->buffer_size, device_points_max)
                        : options->buffer_size;
    while (total / 2 >= points(&share.domain))
        total /= 2;
    for (shape_box(&tiler, total); total > 1 && !footprint_fits(&share, &tiler.box, options);)
        shape_box(&tiler, total /= 2);
    keep_order(&tiler);
    section->workload = (struct workload){program, tiler.box, keeps_inside(&tiler),
                                          .splits = box_count(&tiler.box, true) <
                                                    box_count(&section->domain, true)};
}

bool tiling_reads_in_order(const struct section *section, const struct port *load)
{
    const struct box *domain = &section->domain, *box = &section->workload.largest;
    const int64_t *stride = load->access.stride;
    /* Pipes are read a task at a time, and a lane takes all the terms of a product at once. */
    if (section->workload.product && section->workload.splits)
        return false;
    /* The positions that a task spans, then all the tasks of ever more axes, innermost first. */
    int64_t span = 1;
    for (int axis = 0; axis < box->rank; axis++)
        span += (box->extent[axis] - 1) * llabs(stride[axis]);
    for (int pass = 0; pass < 2; pass++) {
        for (int axis = box->rank; axis-- > 0;) {
            if (is_reduced(box, axis) != (pass == 0) || box->extent[axis] == domain->extent[axis])
                continue;
            if (box->extent[axis] * stride[axis] < span)
                return false;
            span += (domain->extent[axis] - box->extent[axis]) * stride[axis];
        }
    }
    return true;
}
