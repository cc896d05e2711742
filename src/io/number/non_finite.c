/* The spellings of infinity and NaN. */
#include <strings.h>

#include "base/sizes.h"
#include "io/number/decimal.h"

/* What may follow a word: a NaN's payload, or the digits that printf's precision asks for. */
enum tail { TAIL_NONE, TAIL_PAYLOAD, TAIL_ZEROS };

/* Of two that begin alike, the longer comes first. */
static const struct {
    const char *word;
    double value;
    enum tail tail;
} spellings[] = {
    {"infinity", INFINITY, TAIL_NONE}, {"inf", INFINITY, TAIL_NONE}, {"nan", NAN, TAIL_PAYLOAD},
    {"1.#inf", INFINITY, TAIL_ZEROS},  {"1.#ind", NAN, TAIL_ZEROS},  {"1.#qnan", NAN, TAIL_ZEROS},
    {"1.#snan", NAN, TAIL_ZEROS},
};

static const char *skip_tail(const char *at, enum tail tail)
{
    if (tail == TAIL_PAYLOAD && *at == '(') {
        const char *close = at + 1 + strspn(at + 1, "0123456789abcdefABCDEFxXindqsINDQS");
        return *close == ')' ? close + 1 : at;
    }
    if (tail != TAIL_ZEROS)
        return at;
    at += strspn(at, "0");
    return (*at | ' ') == 'e' && at[1] == '+' ? at + strlen("e+") + strspn(at + strlen("e+"), "0")
                                              : at;
}

const char *decimal_scan_non_finite(const char *at, double *value)
{
    const char *word = at + (*at == '-' || *at == '+');
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        size_t length = strlen(spellings[i].word);
        if ((*word | ' ') != *spellings[i].word ||
            strncasecmp(word, spellings[i].word, length) != 0)
            continue;
        *value = *at == '-' && isinf(spellings[i].value) ? -INFINITY : spellings[i].value;
        return skip_tail(word + length, spellings[i].tail);
    }
    return NULL;
}
