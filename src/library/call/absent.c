/* The names that people reach for, and those that lie near one of ours. */
#include "library/call/absent.h"

#include <string.h>

#include "base/sizes.h"
#include "base/spelling.h"

static const struct {
    const char *names, *way_out;
} absentees[] = {
    {"open load save savez savez_compressed loadtxt savetxt genfromtxt fromfile tofile memmap "
     "input",
     "a program has no files of its own: name the inputs on the command line, and write the result "
     "with -o"},
    {"seed default_rng RandomState Generator random normal uniform choice shuffle manual_seed "
     "randperm",
     "rand, randn, randint and permutation each take a seed, as in randn([2, 3], seed=1)"},
    {"set frozenset", "use unique(x), `in` on a list, or the keys of a record"},
    {"vectorize apply_along_axis frompyfunc",
     "write a comprehension, as in array([f(row) for row in x])"},
    {"r_ c_ mgrid ogrid", "write concat, column_stack or meshgrid, with arange or linspace"},
    {"testing", "write assert allclose(a, b), or assert array_equal(a, b)"},
    {"exit quit", "end with raise or assert; at the prompt, press Ctrl-D"},
    {"addr array_equiv atleast_3d dist dsplit erfc ge gt histogramdd isnat le logaddexp2 "
     "mode "
     "modf msort ndenumerate pdist prelu relu6 type vars vmap",
     "tensq does not have it; `tensq help` lists the functions"}};

const char *absent_way_out(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(absentees); i++)
        if (spelling_is_among(name, absentees[i].names))
            return absentees[i].way_out;
    return NULL;
}

static bool adds_prefix(const char *longer, const char *shorter)
{
    char prefix[sizeof "nan"];
    size_t length = strlen(longer) - strlen(shorter);
    if (strlen(longer) <= strlen(shorter) || length >= sizeof prefix ||
        strcmp(longer + length, shorter) != 0)
        return false;
    *(char *)mempcpy(prefix, longer, length) = '\0';
    return spelling_is_among(prefix, "i r l a un in de is nan arg arc");
}

static bool has_same_letters(const char *a, const char *b)
{
    size_t length = strlen(a);
    return length == strlen(b) && strspn(a, b) == length && strspn(b, a) == length;
}

/* One other letter makes another short word, and two make another of any but a long one. */
bool absent_is_other_word(const char *word, const char *name)
{
    enum { SHORT_LENGTH = 4, LONG_LENGTH = 9 };
    struct spelling spelling = {.word = word};
    size_t length = strlen(word);
    spelling_offer(&spelling, name);
    if (spelling.distance > (length < LONG_LENGTH ? 1 : 2))
        return true;
    return adds_prefix(word, name) || adds_prefix(name, word) ||
           (spelling.distance == 1 && length <= SHORT_LENGTH && length == strlen(name) &&
            !has_same_letters(word, name));
}
