/* Which of its values a cell shows, and in which colour. */
#include "show/plot/colour.h"

#include "base/sizes.h"

/* The scale grows steadily lighter. It starts well above black, which is zero's, and has no red,
 * magenta or grey. */
static const struct colour scale[] = {
    {{62, 62, 176}},  {{36, 112, 190}}, {{24, 158, 160}},
    {{80, 194, 110}}, {{170, 218, 60}}, {{252, 234, 48}},
};

static const struct colour shades[] = {
    [SHADE_NAN] = {{255, 0, 255}},
    [SHADE_PLUS_INFINITY] = {{232, 48, 24}},
    [SHADE_MINUS_INFINITY] = {{144, 144, 144}},
    [SHADE_ZERO] = {{0, 0, 0}},
};

/* A block is lopsided if its mean is this far, as a fraction of its range, from the middle. */
static const double lopsided = 0.2;

/* A pixel's value stands out if it is this far, as a fraction of the whole image's range, from the
 * mean of its block. */
static const double standing_out = 0.7;

/* The value is in range. */
static uint8_t to_byte(double value)
{
    return (uint8_t)rint(value);
}

struct colour colour_between(struct colour a, struct colour b, double fraction)
{
    for (int i = 0; i < IMAGE_CHANNELS; i++)
        a.channel[i] = to_byte(a.channel[i] + (b.channel[i] - a.channel[i]) * fraction);
    return a;
}

struct colour colour_of_tone(struct tone tone)
{
    if (tone.shade != SHADE_SCALE)
        return shades[tone.shade];
    int last = COUNT_OF(scale) - 1, below = (int)size_min((int64_t)(tone.level * last), last - 1);
    return colour_between(scale[below], scale[below + 1], tone.level * last - below);
}

/* The extreme that is further from the block's mean. Where that says little, as for two values,
 * the one further from the rest of the map. */
static double least_usual(const struct figure *figure, const struct mosaic_block *block)
{
    double lean = range_fraction(block->range, mosaic_mean(&figure->mosaic, block));
    if (fabs(lean - 0.5) < lopsided)
        lean = range_fraction(block->range, figure->typical);
    return lean > 0.5 ? block->range.low : block->range.high;
}

static double channel_level(const struct figure *figure, const struct mosaic *mosaic,
                            const struct mosaic_block *block)
{
    double value = block->range.high;
    if (block->range.low < value) {
        struct plot_range all = figure->mosaic.range;
        double mean = mosaic_mean(mosaic, block), middle = range_fraction(all, mean);
        if (middle - range_fraction(all, block->range.low) > standing_out)
            value = block->range.low;
        else if (range_fraction(all, value) - middle <= standing_out)
            value = mean;
    }
    return range_fraction(figure->scale, value);
}

static enum shade first_mark(const struct mosaic_block *cell, int channels)
{
    unsigned marks = 1U << SHADE_SCALE;
    for (int i = 0; i < channels; i++)
        marks |= cell[i].marks;
    return (enum shade)__builtin_ctz(marks);
}

struct tone tone_of_cell(const struct figure *figure, const struct mosaic *mosaic,
                         const struct mosaic_block *cell)
{
    struct tone tone = {first_mark(cell, mosaic->channels), 0};
    if (tone.shade != SHADE_SCALE)
        return tone;
    if (figure->kind == FIGURE_IMAGE)
        for (int i = 0; i < IMAGE_CHANNELS; i++)
            tone.level += channel_level(figure, mosaic, &cell[i]) / IMAGE_CHANNELS;
    else if (figure->zeros_apart && cell->range.high == 0)
        tone.shade = SHADE_ZERO;
    else
        tone.level = range_fraction(figure->scale, figure->zeros_apart ? cell->range.high
                                                                       : least_usual(figure, cell));
    return tone;
}

struct colour colour_of_cell(const struct figure *figure, const struct mosaic *mosaic,
                             const struct mosaic_block *cell)
{
    if (figure->kind != FIGURE_IMAGE || first_mark(cell, IMAGE_CHANNELS) != SHADE_SCALE)
        return colour_of_tone(tone_of_cell(figure, mosaic, cell));
    struct colour colour;
    for (int i = 0; i < IMAGE_CHANNELS; i++)
        colour.channel[i] = to_byte(channel_level(figure, mosaic, &cell[i]) * UINT8_MAX);
    return colour;
}

struct colour colour_of_series(int number)
{
    static const struct colour colours[SERIES_MAX] = {
        {{30, 100, 190}}, {{235, 135, 20}}, {{30, 155, 80}},   {{205, 50, 50}},  {{135, 90, 195}},
        {{20, 175, 195}}, {{140, 90, 55}},  {{230, 120, 180}}, {{160, 165, 25}}, {{110, 110, 110}}};
    return colours[number];
}
