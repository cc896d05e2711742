/* A batch takes units until its arrays together come to two buffers. */
#include "plan/cuts.h"

#include "base/sizes.h"
#include "scalar/scan.h"

enum {
    BUFFERS = 2,
    BUFFERS_TOGETHER = 16, /* at most, for units that are better taken together */
    LEAST_ELEMENT_SIZE = 4 /* as which narrower ones count, because lanes widen them */
};

int64_t cut_start(const struct section *section, enum batch_array array, struct cut cut)
{
    switch (core_descriptor_of(section->core->kind)->shares[array]) {
    case SHARE_ONE:
        return cut.unit;
    case SHARE_WIDTH:
        return cut.unit * section->core->width + cut.within;
    case SHARE_LENGTH:
        return cut.unit * section->core->length;
    case SHARE_RUN:
        return size_min(cut.unit * FILTER_RUN, section->counts[array]);
    case SHARE_LIST:
        return section->offsets ? section->offsets[cut.unit] + cut.within : 0;
    default:
        return 0;
    }
}

struct batch_extent cut_extent(const struct section *section, struct cut first, struct cut end)
{
    const struct core_descriptor *descriptor = core_descriptor_of(section->core->kind);
    struct batch_extent extent = {0};
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        extent.counts[array] =
            descriptor->shares[array] == SHARE_WHOLE
                ? section->counts[array]
                : cut_start(section, array, end) - cut_start(section, array, first);
    if (descriptor->has_lists) {
        extent.lists = size_max(end.unit - first.unit, 1);
        extent.longest =
            section->offsets[end.unit] + end.within - section->offsets[first.unit] - first.within;
    }
    return extent;
}

int64_t cut_longest_list(const struct section *section, struct cut first, struct cut end)
{
    const int64_t *offsets = section->offsets;
    if (first.within > 0 || end.within > 0)
        return cut_extent(section, first, end).longest;
    int64_t longest = 0;
    bool has_lists = core_descriptor_of(section->core->kind)->has_lists;
    for (int64_t i = first.unit; has_lists && i < end.unit; i++)
        longest = size_max(longest, offsets[i + 1] - offsets[i]);
    return longest;
}

static int64_t element_weight(const struct section *section, enum batch_array array)
{
    return size_max((int64_t)batch_element_size(section->core, array), LEAST_ELEMENT_SIZE);
}

static double weight_between(const struct section *section, struct cut first, struct cut end)
{
    double weight = 0;
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        weight += (double)(cut_start(section, array, end) - cut_start(section, array, first)) *
                  (double)element_weight(section, array);
    return weight;
}

/* A long list of a scan goes in pieces of whole runs. */
static int64_t piece_length(const struct section *section, int64_t buffer_size)
{
    int64_t length = buffer_size / element_weight(section, BATCH_RESULT);
    return size_max(length - length % SCAN_RUN, SCAN_RUN);
}

/* The furthest cut after `first` that keeps the batch within its weight, or else the next. */
static struct cut next_cut(const struct section *section, struct cut first, int64_t buffer_size)
{
    const struct core_descriptor *descriptor = core_descriptor_of(section->core->kind);
    if (descriptor->cutting == CUT_IN_LISTS) {
        int64_t within = first.within + piece_length(section, buffer_size);
        if (within < section->offsets[first.unit + 1] - section->offsets[first.unit])
            return (struct cut){first.unit, within};
        if (first.within > 0)
            return (struct cut){first.unit + 1, 0};
    }
    int64_t most = buffer_size / (descriptor->has_lists ? (int64_t)sizeof *section->offsets : 1);
    int64_t low = first.unit + 1, high = size_min(section->unit_count, first.unit + most);
    if (weight_between(section, first, (struct cut){high, 0}) <= BUFFERS * (double)buffer_size)
        low = high;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (weight_between(section, first, (struct cut){middle, 0}) <=
            BUFFERS * (double)buffer_size)
            low = middle;
        else
            high = middle - 1;
    }
    for (int64_t together = descriptor->together; together > 1; together /= 2) {
        struct cut end = {
            size_min(section->unit_count,
                     first.unit + size_divide_up(low - first.unit, together) * together),
            0};
        if (weight_between(section, first, end) <= BUFFERS_TOGETHER * (double)buffer_size)
            return end;
    }
    return (struct cut){low, 0};
}

/* The elements in a batch of a scan down. Each may have a state of its own. */
static int64_t down_length(int64_t buffer_size)
{
    return buffer_size / (int64_t)sizeof(uint64_t);
}

/* Rows that are too long for a batch go in bands of columns, each from top to bottom. */
static struct cut next_start(const struct section *section, struct batch_place place)
{
    if (section->cuts.are_in_order)
        return place.end;
    int64_t below = place.first.unit + 1, length = section->core->length;
    if (below % length != 0)
        return (struct cut){below, place.first.within};
    return place.end.within > 0 ? (struct cut){below - length, place.end.within} : place.end;
}

static struct batch_place place_down(const struct section *section, struct cut first,
                                     int64_t buffer_size)
{
    int64_t width = section->core->width, length = section->core->length;
    int64_t most = down_length(buffer_size), rows = size_max(most / width, 1);
    if (first.within + most < width)
        return (struct batch_place){first, {first.unit, first.within + most}, true};
    if (rows < length || width > most)
        return (struct batch_place){
            first, {first.unit + size_min(rows, length - first.unit % length), 0}, true};
    return (struct batch_place){
        first, {size_min(first.unit + rows - rows % length, section->unit_count), 0}, false};
}

static struct batch_place place_from(const struct section *section, struct cut first,
                                     int64_t buffer_size)
{
    const struct core_descriptor *descriptor = core_descriptor_of(section->core->kind);
    if (descriptor->cutting == CUT_IN_COLUMNS)
        return place_down(section, first, buffer_size);
    struct cut end = next_cut(section, first, buffer_size);
    return (struct batch_place){first, end,
                                descriptor->carried_size || first.within > 0 || end.within > 0};
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

bool cuts_make(struct arena *arena, struct section *section, int64_t buffer_size, struct error *err)
{
    struct cuts *cuts = &section->cuts;
    *cuts = (struct cuts){.grain = section->counts[BATCH_RESULT],
                          .are_in_order =
                              core_descriptor_of(section->core->kind)->cutting != CUT_IN_COLUMNS ||
                              section->core->width <= down_length(buffer_size)};
    struct batch_extent *largest = &cuts->largest;
    for (struct cut first = {0}; first.unit < section->unit_count;) {
        struct batch_place place = place_from(section, first, buffer_size);
        cuts->places = arena_grow(arena, cuts->places, (size_t)cuts->count, sizeof place, err);
        if (!cuts->places)
            return false;
        cuts->places[cuts->count++] = place;
        cuts->grain = common_divisor(cuts->grain, cut_start(section, BATCH_RESULT, first));
        first = next_start(section, place);
        struct batch_extent extent = cut_extent(section, place.first, place.end);
        for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
            largest->counts[array] = size_max(largest->counts[array], extent.counts[array]);
        largest->lists = size_max(largest->lists, extent.lists);
        largest->longest = size_max(largest->longest, extent.longest);
    }
    return true;
}
