/* Characters and colour codes. */
#include "show/plot/screen.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

enum {
    COLUMNS_DEFAULT = 80,
    SET_INK = 38,
    SET_PAPER = 48,

    /* xterm's 256 colours have a cube of 6 levels, which are 0 and then 95 to 255 by 40, and 24
     * greys, which are 8 to 238 by 10. */
    CUBE_FIRST = 16,
    CUBE_SIDE = 6,
    CUBE_BASE = 55,
    CUBE_STEP = 40,
    GREY_FIRST = 232,
    GREY_COUNT = 24,
    GREY_BASE = 8,
    GREY_STEP = 10
};

static bool variable_is(const char *name, const char *value)
{
    const char *text = getenv(name);
    return strcmp(text ? text : "", value) == 0;
}

struct screen screen_open(struct output *output, int columns, struct error *err)
{
    bool is_terminal = output_is_terminal(output);
    struct screen screen = {output, err, .ok = true,
                            .columns = is_terminal && columns > 0 ? columns : COLUMNS_DEFAULT};
    if (is_terminal && variable_is("NO_COLOR", "") && !variable_is("TERM", "dumb"))
        screen.palette = variable_is("COLORTERM", "truecolor") || variable_is("COLORTERM", "24bit")
                             ? PALETTE_FULL
                             : PALETTE_256;
    return screen;
}

static void emit(struct screen *screen, const char *text)
{
    for (; screen->blanks > 0; screen->blanks--)
        screen->ok = screen->ok && output_print(screen->output, " ", screen->err);
    screen->ok = screen->ok && output_print(screen->output, text, screen->err);
}

void screen_print(struct screen *screen, const char *text)
{
    emit(screen, text);
    for (; *text; text++)
        screen->column += !utf8_continues(*text);
}

void screen_put(struct screen *screen, const char *character)
{
    if (*character == ' ')
        screen->blanks++;
    else
        emit(screen, character);
    screen->column++;
}

void screen_move_to(struct screen *screen, int column)
{
    while (screen->column < column)
        screen_put(screen, " ");
}

static int cube_level(int step)
{
    return step > 0 ? CUBE_BASE + step * CUBE_STEP : 0;
}

static int nearest_of_256(struct colour colour)
{
    int in_cube = 0, least = 0;
    for (int i = 0; i < IMAGE_CHANNELS; i++) {
        int step = 0, value = colour.channel[i];
        while (step < CUBE_SIDE - 1 && cube_level(step + 1) - value < value - cube_level(step))
            step++;
        in_cube = in_cube * CUBE_SIDE + step;
        least += (value - cube_level(step)) * (value - cube_level(step));
    }
    int nearest = CUBE_FIRST + in_cube;
    for (int grey = 0; grey < GREY_COUNT; grey++) {
        int error = 0, level = GREY_BASE + grey * GREY_STEP;
        for (int i = 0; i < IMAGE_CHANNELS; i++)
            error += (colour.channel[i] - level) * (colour.channel[i] - level);
        if (error < least) {
            least = error;
            nearest = GREY_FIRST + grey;
        }
    }
    return nearest;
}

static void set_colour(struct screen *screen, int what, struct colour colour)
{
    char code[sizeof "\033[-2147483648;5;-2147483648m"];
    if (screen->palette == PALETTE_NONE)
        return;
    if (screen->palette == PALETTE_256)
        snprintf(code, sizeof code, "\033[%d;5;%dm", what, nearest_of_256(colour));
    else
        snprintf(code, sizeof code, "\033[%d;2;%d;%d;%dm", what, colour.channel[0],
                 colour.channel[1], colour.channel[2]);
    emit(screen, code);
    screen->is_coloured = true;
}

void screen_ink(struct screen *screen, struct colour colour)
{
    set_colour(screen, SET_INK, colour);
}

void screen_paper(struct screen *screen, struct colour colour)
{
    set_colour(screen, SET_PAPER, colour);
}

void screen_plain(struct screen *screen)
{
    if (screen->is_coloured)
        emit(screen, "\033[0m");
    screen->is_coloured = false;
}

void screen_end_line(struct screen *screen)
{
    screen->blanks = 0;
    screen_plain(screen);
    emit(screen, "\n");
    screen->column = 0;
}
