/* A small bitmap font: the digits, letters and usual punctuation of ASCII. */
#ifndef TENSQ_SHOW_PLOT_FONT_H
#define TENSQ_SHOW_PLOT_FONT_H

#include <stdbool.h>

/* In dots. Digits are FONT_ASCENT high, and the advance has the gap to the next character. */
enum { FONT_ADVANCE = 6, FONT_ASCENT = 7, FONT_HEIGHT = 9 };

/* `y` counts from the top. A character that the font lacks is a question mark. */
bool font_has_dot(char character, int x, int y);

#endif
