/* Edit distance, ignoring letter case and counting a swap of neighbours as one edit. */
#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/sizes.h"

enum { LONGEST_WORD = 63 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int64_t best = (int64_t)(i + j);
            if (i > 0 && j > 0) {
                best = size_min(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = size_min(best, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = size_min(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->word), candidate_length = strlen(candidate);
    if (length > LONGEST_WORD || candidate_length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(spelling->word, length, candidate, candidate_length);
    bool near = distance < length && distance <= 1 + length / 4;
    if (near && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}

static size_t trim(const char **name)
{
    *name += strspn(*name, " \t");
    size_t length = strlen(*name);
    while (length > 0 && isblank((unsigned char)(*name)[length - 1]))
        length--;
    return length;
}

bool spelling_is_alike(const char *a, const char *b)
{
    size_t length = trim(&a);
    return trim(&b) == length && strncasecmp(a, b, length) == 0;
}

bool spelling_is_among(const char *word, const char *words)
{
    for (const char *at = words; *at; at += *at == ' ') {
        const char *letter = word;
        for (; *at && *at != ' ' && *at == *letter; at++)
            letter++;
        if (!*letter && letter != word && (!*at || *at == ' '))
            return true;
        while (*at && *at != ' ')
            at++;
    }
    return false;
}
