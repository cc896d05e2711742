/* Rectangles, strokes and text. The arithmetic is IEEE 754's alone, so every machine agrees. */
#include "show/plot/canvas.h"

#include "base/sizes.h"
#include "base/utf8.h"

const struct colour canvas_paper = {{UINT8_MAX, UINT8_MAX, UINT8_MAX}};

bool canvas_open(struct canvas *canvas, int width, int height, struct arena *arena,
                 struct error *err)
{
    *canvas = (struct canvas){width, height,
                              arena_alloc(arena, (size_t)width * height, sizeof canvas_paper, err)};
    if (canvas->pixels)
        canvas_fill(canvas, (struct area){0, 0, width, height}, canvas_paper);
    return canvas->pixels != NULL;
}

static struct area clip(const struct canvas *canvas, struct area area)
{
    int x = (int)size_max(area.x, 0), y = (int)size_max(area.y, 0);
    return (struct area){x, y, (int)size_min(area.x + area.width, canvas->width) - x,
                         (int)size_min(area.y + area.height, canvas->height) - y};
}

void canvas_fill(struct canvas *canvas, struct area area, struct colour colour)
{
    area = clip(canvas, area);
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas->pixels[y * canvas->width + x] = colour;
}

void canvas_outline(struct canvas *canvas, struct area area, int margin, struct colour colour)
{
    int left = area.x - margin - 1, right = area.x + area.width + margin;
    int top = area.y - margin - 1, bottom = area.y + area.height + margin;
    canvas_fill(canvas, (struct area){left, top, right - left, 1}, colour);
    canvas_fill(canvas, (struct area){left, bottom, right - left + 1, 1}, colour);
    canvas_fill(canvas, (struct area){left, top, 1, bottom - top}, colour);
    canvas_fill(canvas, (struct area){right, top, 1, bottom - top}, colour);
}

static double distance_to(struct point from, struct point to, int x, int y)
{
    double run = to.x - from.x, rise = to.y - from.y, squared = run * run + rise * rise;
    double along = squared > 0 ? ((x - from.x) * run + (y - from.y) * rise) / squared : 0;
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    double across = from.x + along * run - x, down = from.y + along * rise - y;
    return sqrt(across * across + down * down);
}

void canvas_stroke(struct canvas *canvas, struct point from, struct point to, double radius,
                   struct colour colour)
{
    int reach = (int)radius + 1;
    struct area area = {(int)fmin(from.x, to.x) - reach, (int)fmin(from.y, to.y) - reach,
                        (int)fabs(to.x - from.x) + 2 * (reach + 1),
                        (int)fabs(to.y - from.y) + 2 * (reach + 1)};
    area = clip(canvas, area);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            struct colour *pixel = &canvas->pixels[y * canvas->width + x];
            if (memcmp(pixel, &colour, sizeof colour) == 0)
                continue;
            double cover = radius + 0.5 - distance_to(from, to, x, y);
            if (cover <= 0)
                continue;
            struct colour ink = cover < 1 ? colour_between(canvas_paper, colour, cover) : colour;
            for (int i = 0; i < IMAGE_CHANNELS; i++)
                pixel->channel[i] = (uint8_t)size_min(pixel->channel[i], ink.channel[i]);
        }
    }
}

void canvas_write(struct canvas *canvas, int x, int y, const char *text, struct colour colour)
{
    for (; *text; x += utf8_continues(*++text) ? 0 : TEXT_ADVANCE)
        for (int row = 0; row < FONT_HEIGHT; row++)
            for (int column = 0; column < FONT_ADVANCE; column++)
                if (font_has_dot(*text, column, row))
                    canvas_fill(canvas,
                                (struct area){x + column * TEXT_ZOOM, y + row * TEXT_ZOOM,
                                              TEXT_ZOOM, TEXT_ZOOM},
                                colour);
}
