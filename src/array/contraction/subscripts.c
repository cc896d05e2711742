/* Letters are labelled in the order of their codes, capitals first. The axes under an ellipsis have
 * the labels after those, counted from its right end, so that they broadcast as shapes do. */
#include "array/contraction/subscripts.h"

#include <inttypes.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

enum { LETTERS = sizeof letters - 1 };

_Static_assert(LETTERS + RANK_MAX <= LABELS_MAX, "every axis under an ellipsis has a label");

/* The subscripts of one operand, or of the result. */
struct word {
    struct labels letters;
    int ellipsis; /* the letters before it, or -1 */
};

/* Stops at a comma, an arrow or the end. */
static bool read_word(const char **text, struct word *word, struct error *err)
{
    *word = (struct word){.ellipsis = -1};
    for (const char *at = *text;; *text = ++at) {
        if (!*at || *at == ',' || strncmp(at, "->", 2) == 0)
            return true;
        const char *letter = strchr(letters, *at);
        if (letter && word->letters.count == RANK_MAX)
            return error_set(err, "einsum has more than %d subscripts for one tensor", RANK_MAX);
        if (letter) {
            labels_add(&word->letters, (int)(letter - letters));
        } else if (strncmp(at, "...", 3) == 0) {
            if (word->ellipsis >= 0)
                return error_set(err, "einsum has two ellipses in the subscripts of one tensor");
            word->ellipsis = word->letters.count;
            at += 2;
        } else if (*at != ' ') {
            error_set(err, "einsum cannot read its subscripts from \"%.20s\" on", at);
            return error_hint(err,
                              "they are letters and ..., with commas and one ->, as \"ij,jk->ik\"");
        }
    }
}

/* The ellipsis stands for `hidden` axes. */
static struct labels spell_out(const struct word *word, int hidden)
{
    struct labels labels = {0};
    for (int i = 0; i <= word->letters.count; i++) {
        while (i == word->ellipsis && hidden > 0)
            labels_add(&labels, LETTERS + --hidden);
        if (i < word->letters.count)
            labels_add(&labels, word->letters.at[i]);
    }
    return labels;
}

/* What the operands so far say of each label. */
struct label_census {
    size_t uses[LABELS_MAX];
    const struct factor *owners[LABELS_MAX]; /* with an extent other than 1 */
    int hidden;                              /* the most axes under an ellipsis */
};

static int64_t extent_of(const struct factor *factor, int label)
{
    return factor->x->shape->extent[labels_find(&factor->labels, label)];
}

static bool count_labels(struct label_census *census, const struct factor *factor,
                         struct error *err)
{
    const struct shape *shape = factor->x->shape;
    for (int axis = 0; axis < shape->rank; axis++) {
        int label = factor->labels.at[axis];
        int64_t extent = shape->extent[axis];
        const struct factor *owner = census->owners[label];
        census->uses[label]++;
        if (extent != extent_of(factor, label))
            return error_set(err, "einsum repeats '%c' on axes of different lengths, in shape %s",
                             letters[label], shape_text(shape).text);
        if (extent != 1 && owner && extent != extent_of(owner, label))
            return error_set(
                err,
                "einsum cannot match shapes %s and %s: '%.*s' has lengths %" PRId64 " and %" PRId64,
                shape_text(owner->x->shape).text, shape_text(shape).text, label < LETTERS ? 1 : 3,
                label < LETTERS ? &letters[label] : "...", extent_of(owner, label), extent);
        if (extent != 1)
            census->owners[label] = factor;
    }
    return true;
}

static bool label_factor(const char **text, struct factor *factor, struct label_census *census,
                         struct error *err)
{
    const char *start = *text;
    struct word word;
    if (!read_word(text, &word, err))
        return false;
    int hidden = factor->x->shape->rank - word.letters.count;
    if (hidden < 0 || (hidden > 0 && word.ellipsis < 0))
        return error_set(err, "einsum has the subscripts \"%.*s\" for an operand of shape %s",
                         (int)(*text - start), start, shape_text(factor->x->shape).text);
    census->hidden = hidden > census->hidden ? hidden : census->hidden;
    factor->labels = spell_out(&word, hidden);
    return count_labels(census, factor, err);
}

static bool refuse_rank(struct error *err)
{
    return error_set(err, "the result of einsum would pass the limit of rank %d", RANK_MAX);
}

/* The ellipsis, and then the letters that appear once. */
static bool imply_result(const struct label_census *census, struct word *word, struct error *err)
{
    *word = (struct word){0};
    for (int label = 0; label < LETTERS; label++) {
        if (census->uses[label] != 1)
            continue;
        if (word->letters.count == RANK_MAX)
            return refuse_rank(err);
        labels_add(&word->letters, label);
    }
    return true;
}

static bool read_result(const char *text, const struct label_census *census, struct word *word,
                        struct error *err)
{
    if (!read_word(&text, word, err))
        return false;
    if (*text)
        return error_set(err, "einsum has \"%.20s\" after the subscripts of its result", text);
    for (int axis = 0; axis < word->letters.count; axis++) {
        int label = word->letters.at[axis];
        if (census->uses[label] == 0)
            return error_set(err, "einsum has '%c' in its result, but on no operand",
                             letters[label]);
        if (labels_find(&word->letters, label) != axis)
            return error_set(err, "einsum has '%c' twice in its result", letters[label]);
    }
    return census->hidden == 0 || word->ellipsis >= 0 ||
           error_set(err, "einsum has axes under ... in its operands, so its result needs ... too");
}

bool subscripts_read(const char *text, struct factor *factors, size_t count, struct labels *result,
                     struct error *err)
{
    size_t words = 1;
    for (const char *at = text; *at && *at != '-'; at++)
        words += *at == ',';
    if (words != count)
        return error_set(err, "einsum has subscripts for %zu operand%s, and is given %zu", words,
                         words == 1 ? "" : "s", count);
    struct label_census census = {0};
    for (size_t i = 0; i < count; i++) {
        text += i > 0;
        if (!label_factor(&text, &factors[i], &census, err))
            return false;
    }
    struct word word;
    if (!(*text ? read_result(text + strlen("->"), &census, &word, err)
                : imply_result(&census, &word, err)))
        return false;
    if (word.letters.count + census.hidden > RANK_MAX)
        return refuse_rank(err);
    *result = spell_out(&word, census.hidden);
    return true;
}
