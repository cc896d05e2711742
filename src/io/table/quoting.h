/* Spelling names and text so that they read back as they are, and no spreadsheet runs them. */
#ifndef TENSQ_IO_TABLE_QUOTING_H
#define TENSQ_IO_TABLE_QUOTING_H

#include "io/output.h"
#include "tensor/dictionary.h"

/* What a row of names is like as a whole. */
struct naming {
    bool is_all; /* one name is all of the table, so nothing shows that a space is no separator */
    bool has_clear; /* some name can be nothing else, and so shows what the others are */
};

/* Whether a name can be nothing else, and whether a string is no value. */
bool quoting_is_clear(const char *name);
bool quoting_is_text(const char *string);

bool quoting_write_name(struct output *output, const char *name, struct naming naming,
                        struct error *err);

/* Where cells of text stand. */
struct setting {
    char separator;
    bool is_alone; /* in its row, so that nothing shows what the separator is */
    bool is_first; /* in its row, where it could begin a comment */
    bool is_bare;  /* no header above it shows that blanks are no padding */
    bool has_text; /* some string of the column is no value, and so shows what the others are */
};

/* The cell for a string, in the arena. NULL with `err` set. */
const char *quoting_spell(struct arena *arena, const char *text, struct setting setting,
                          struct error *err);

#endif
