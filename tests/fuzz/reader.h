/* What every reader's target does with its input. */
#ifndef TENSQ_FUZZ_READER_H
#define TENSQ_FUZZ_READER_H

#include "command.h"

/* The bits of an input's first byte that reader_check uses. Targets use those above. */
enum { READER_CHECK_BITS = 3 };

struct reading {
    struct bytes content; /* without a start, the file is there already */
    const char *file;     /* the name to give it */
    const char *suffix;   /* [#MEMBER][:DTYPE[:SHAPE]], without a '/' */
    const char *option;   /* one more argument, or NULL */
    const char *piped;    /* the --from option under which a pipe must give the same, or NULL */
    const char *format;   /* in which to write it back */
    bool has_strings;     /* which JSON does not read back */
};

/* Reads every element, and checks one promise about the result. */
void reader_check(const struct reading *reading, unsigned choice);

/* Takes the first byte off the input, and gives 0 if there is none. */
unsigned reader_take_byte(struct bytes *input);

/* A copy on the heap, with a NUL after it. */
void *reader_copy(struct bytes input);

/* A length or checksum would refuse nearly every mutation, so a target mends it under all but one
 * of this many variants. */
enum { READER_MENDINGS = 4 };

static inline bool reader_mends(unsigned variant)
{
    return variant % READER_MENDINGS != READER_MENDINGS - 1;
}

#endif
