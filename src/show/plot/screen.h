/* Lines of text, in colour if the output is a terminal that wants it. */
#ifndef TENSQ_SHOW_PLOT_SCREEN_H
#define TENSQ_SHOW_PLOT_SCREEN_H

#include "io/output.h"
#include "show/plot/colour.h"

enum palette { PALETTE_NONE, PALETTE_256, PALETTE_FULL };

/* After a write has failed, `ok` is false, the error is set, and the rest does nothing. */
struct screen {
    struct output *output;
    struct error *err;
    bool ok;
    enum palette palette;
    int columns;
    int column;
    int blanks; /* spaces that are held back, so that no line ends in one */
    bool is_coloured;
};

/* `columns` is the terminal's width. Any other output has 80. */
struct screen screen_open(struct output *output, int columns, struct error *err);

/* UTF-8, each character taken as one column wide. screen_put takes one. */
void screen_print(struct screen *screen, const char *text);
void screen_put(struct screen *screen, const char *character);

void screen_move_to(struct screen *screen, int column);

/* These hold until screen_plain, or the end of the line. */
void screen_ink(struct screen *screen, struct colour colour);
void screen_paper(struct screen *screen, struct colour colour);
void screen_plain(struct screen *screen);

void screen_end_line(struct screen *screen);

#endif
