/* Finding the name that a misspelt word was meant to be. */
#ifndef TENSQ_BASE_SPELLING_H
#define TENSQ_BASE_SPELLING_H

#include "base/error.h"

/* Set `word` and leave the rest zero, then offer every candidate. */
struct spelling {
    const char *word;
    const char *nearest; /* NULL while none is near enough */
    size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *candidate);

/* Whether two names differ at most in the case of ASCII letters and in the spaces around them. */
bool spelling_is_alike(const char *a, const char *b);

/* Whether a word is one of some that are separated by spaces. */
bool spelling_is_among(const char *word, const char *words);

/* Adds "did you mean ...?" to the error if there is a nearest name. Returns false. */
static inline bool spelling_hint(const struct spelling *spelling, struct error *err)
{
    return spelling->nearest && error_hint(err, "did you mean '%s'?", spelling->nearest);
}

#endif
