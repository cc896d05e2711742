/* The sink that fills a mosaic. It is ordered and adds values one at a time, so that its sums do
 * not depend on how the tensor is cut into tasks. */
#include "show/plot/mosaic.h"

#include "base/sizes.h"
#include "scalar/storage.h"
#include "scalar/types.h"

enum { VALUES_AT_ONCE = 1024 };

struct gatherer {
    struct sink sink;
    struct mosaic *mosaic;
    enum dtype dtype;
    double weight;
    int64_t row, place; /* of the next value; `place` counts the channels too */
};

struct division division_by(int64_t extent, int64_t span)
{
    return (struct division){extent, span, (int)size_divide_up(extent, span)};
}

struct division division_within(int64_t extent, int limit)
{
    return division_by(extent, size_max(size_divide_up(extent, limit), 1));
}

static double weight_of(const struct mosaic *mosaic)
{
    return 0.5 / ((double)mosaic->down.span * (double)mosaic->across.span);
}

double mosaic_mean(const struct mosaic *mosaic, const struct mosaic_block *block)
{
    double mean = block->sum / (weight_of(mosaic) * (double)block->count);
    return fmin(fmax(mean, block->range.low), block->range.high);
}

static void widen(double *values, enum dtype dtype, const void *elements, int64_t count)
{
#define WIDEN(convert, T)                   \
    if (dtype == (enum dtype)DTYPE_OF_##T)  \
        for (int64_t i = 0; i < count; i++) \
            values[i] = convert(((const scalar_##T *)elements)[i]);
    EACH_REAL(WIDEN, (double))
    WIDEN(f16_to_f32, f16)
    WIDEN(bf16_to_f32, bf16)
#undef WIDEN
    for (int64_t i = 0; dtype_is_storage(dtype) && i < count; i++)
        values[i] = storage_to_f32(dtype, ((const uint8_t *)elements)[i]);
}

/* Adds every `step`th value if all are finite, which their sum tells. Out of line, it keeps its
 * variables in registers. */
__attribute__((noinline)) static bool add_finite(struct mosaic_block *block, const double *values,
                                                 int64_t length, int step, double weight)
{
    double low = block->range.low, high = block->range.high, sum = block->sum;
    int64_t count = block->count;
    for (int64_t i = 0; i < length; i += step, count++) {
        low = low < values[i] ? low : values[i];
        high = high > values[i] ? high : values[i];
        sum += values[i] * weight;
    }
    if (isfinite(sum))
        *block = (struct mosaic_block){{low, high}, sum, count, block->marks};
    return isfinite(sum);
}

static void add_values(struct gatherer *gatherer, struct mosaic_block *block, const double *values,
                       int64_t length)
{
    struct mosaic *mosaic = gatherer->mosaic;
    bool added = add_finite(block, values, length, mosaic->channels, gatherer->weight);
    for (int64_t i = 0; i < length && !added; i += mosaic->channels) {
        if (add_finite(block, &values[i], 1, 1, gatherer->weight))
            continue;
        enum shade mark = isnan(values[i]) ? SHADE_NAN
                          : values[i] > 0  ? SHADE_PLUS_INFINITY
                                           : SHADE_MINUS_INFINITY;
        block->marks |= 1U << mark;
        mosaic->marked[mark]++;
    }
    mosaic->range = range_join(mosaic->range, block->range);
}

static void clear(struct mosaic_block *blocks, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        blocks[i] = (struct mosaic_block){.range = RANGE_EMPTY};
}

/* The values lie in one row. */
static void add_to_row(struct gatherer *gatherer, const double *values, int64_t count)
{
    struct mosaic *mosaic = gatherer->mosaic;
    int channels = mosaic->channels;
    int64_t width = mosaic->across.span * channels, place = gatherer->place;
    int64_t above = mosaic->take_row ? 0 : gatherer->row / mosaic->down.span;
    struct mosaic_block *cell =
        mosaic->blocks + (above * mosaic->across.cells + place / width) * channels;
    int first_channel = (int)(place % channels);
    for (int64_t done = 0, room = width - place % width; done < count; room = width) {
        int64_t length = size_min(room, count - done);
        for (int i = 0, channel = first_channel; i < channels && i < length; i++) {
            add_values(gatherer, &cell[channel], values + done + i, length - i);
            channel = channel + 1 < channels ? channel + 1 : 0;
        }
        done += length;
        cell += channels;
        first_channel = 0;
    }
    gatherer->place += count;
}

static bool end_row(struct gatherer *gatherer, struct error *err)
{
    struct mosaic *mosaic = gatherer->mosaic;
    gatherer->place = 0;
    gatherer->row++;
    if (!mosaic->take_row ||
        (gatherer->row % mosaic->down.span != 0 && gatherer->row < mosaic->down.extent))
        return true;
    if (!mosaic->take_row(mosaic, err))
        return false;
    clear(mosaic->blocks, mosaic->across.cells * mosaic->channels);
    return true;
}

static bool take_elements(struct sink *sink, int64_t first, const void *bytes, size_t size,
                          struct error *err)
{
    (void)first;
    struct gatherer *gatherer = (struct gatherer *)sink;
    int64_t row_length = gatherer->mosaic->across.extent * gatherer->mosaic->channels;
    size_t element_size = dtype_size(gatherer->dtype);
    double values[VALUES_AT_ONCE] = {0};
    for (int64_t done = 0, all = (int64_t)(size / element_size); done < all;) {
        int64_t count =
            size_min(size_min(all - done, VALUES_AT_ONCE), row_length - gatherer->place);
        widen(values, gatherer->dtype, (const char *)bytes + (size_t)done * element_size, count);
        add_to_row(gatherer, values, count);
        done += count;
        if (gatherer->place == row_length && !end_row(gatherer, err))
            return false;
    }
    return true;
}

bool mosaic_gather(struct mosaic *mosaic, const struct result *tensor, struct producer *producer,
                   struct arena *arena, struct error *err)
{
    int64_t rows = mosaic->take_row ? 1 : mosaic->down.cells;
    int64_t count = rows * mosaic->across.cells * mosaic->channels;
    if (!(mosaic->blocks = arena_alloc(arena, (size_t)count, sizeof *mosaic->blocks, err)))
        return false;
    clear(mosaic->blocks, count);
    mosaic->range = RANGE_EMPTY;
    struct gatherer gatherer = {
        .sink = {.name = "plot", .ordered = true, .write = take_elements},
        .mosaic = mosaic,
        .dtype = tensor->dtype,
        .weight = weight_of(mosaic),
    };
    if (shape_count(&tensor->shape) > 0 && !producer_pour(producer, tensor, &gatherer.sink, err))
        return false;
    /* No label is to read -0. */
    mosaic->range = (struct plot_range){mosaic->range.low + 0.0, mosaic->range.high + 0.0};
    return true;
}
