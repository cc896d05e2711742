/* Text from a file, made safe to show. */
#ifndef TENSQ_SHOW_TERMINAL_GLYPH_H
#define TENSQ_SHOW_TERMINAL_GLYPH_H

/* How one character, or one stray byte, is shown. */
struct glyph {
    char text[sizeof "\\u00000000"];
    int width;
};

/* Moves past one. What could drive a terminal, is invisible or is not UTF-8 comes escaped. */
struct glyph glyph_next(const char **at);

#endif
