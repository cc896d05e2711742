/* The lowest four levels of the tree of a variance, for AVX2 and AVX-512. Both sides of each join
 * have the same count there, which leaves combine_moments without its division and its choices. */
#ifndef TENSQ_CPU_KERNELS_MOMENT_TREE_H
#define TENSQ_CPU_KERNELS_MOMENT_TREE_H

#include "cpu/kernels/float_tree.h"

enum { MOMENT_RUN = 16 }; /* elements of each state that it gives */

/* Words b, c and d of some states. A zero distance may have the other sign, which no square has. */
struct moments {
    doubles element, distance, squares;
};

#define NEIGHBOURS(SIDE, KIND, p, q)                                                 \
    ((struct moments){SHUFFLE(places, (p).element, (q).element, SIDE##_OF_##KIND),   \
                      SHUFFLE(places, (p).distance, (q).distance, SIDE##_OF_##KIND), \
                      SHUFFLE(places, (p).squares, (q).squares, SIDE##_OF_##KIND)})
#define JOIN_MOMENTS(KIND, p, q, count) \
    join_moments(NEIGHBOURS(FIRSTS, KIND, p, q), NEIGHBOURS(SECONDS, KIND, p, q), count)

SCALAR_INLINE struct moments join_moments(struct moments p, struct moments q, double count)
{
    doubles step = (q.element - p.element) + (q.distance - p.distance), shift = step * 0.5;
    return (struct moments){p.element, p.distance + shift,
                            (p.squares + q.squares) + step * shift * count};
}

SCALAR_INLINE struct moments moments_of_pairs(bool narrow, const void *elements, size_t at)
{
    foresee_pair(narrow, elements, at);
    doubles p = doubles_at(narrow, elements, at);
    doubles q = doubles_at(narrow, elements, at + DOUBLE_COUNT);
    doubles first = SHUFFLE(places, p, q, FIRSTS_OF_PAIRS);
    doubles step = SHUFFLE(places, p, q, SECONDS_OF_PAIRS) - first, shift = step * 0.5;
    return (struct moments){first, shift, step * shift};
}

/* Leaves states, whose words are `pitch` apart, for as many runs as fill vectors, and counts them.
 * That is 0 if any is not finite, since an infinity must give NaN. One loop for all the levels
 * would wait on its long chain of steps. */
SCALAR_INLINE size_t moment_tree(bool narrow, uint64_t *states, size_t pitch, const void *elements,
                                 size_t at, size_t length)
{
    struct moments fours[FLOAT_TREE_MOST / 4 / DOUBLE_COUNT];
    size_t vectors = length / (MOMENT_RUN * DOUBLE_COUNT);
    for (size_t i = 0; i < 4 * vectors; i++, at += 4 * DOUBLE_COUNT) {
        struct moments p = moments_of_pairs(narrow, elements, at);
        struct moments q = moments_of_pairs(narrow, elements, at + 2 * DOUBLE_COUNT);
        fours[i] = JOIN_MOMENTS(FOURS, p, q, 2);
    }
    doubles counts = (doubles){0} + (double)MOMENT_RUN, total = {0};
    for (size_t i = 0; i < vectors; i++, states += DOUBLE_COUNT) {
        struct moments p = JOIN_MOMENTS(PAIRS, fours[4 * i], fours[4 * i + 1], 4);
        struct moments q = JOIN_MOMENTS(PAIRS, fours[4 * i + 2], fours[4 * i + 3], 4);
        struct moments all = JOIN_MOMENTS(FOURS, p, q, 8);
        total += all.squares;
        memcpy(states, &counts, sizeof counts);
        memcpy(states + pitch, &all.element, sizeof counts);
        memcpy(states + 2 * pitch, &all.distance, sizeof counts);
        memcpy(states + 3 * pitch, &all.squares, sizeof counts);
    }
    for (size_t i = 0; i < DOUBLE_COUNT; i++)
        if (!isfinite(total[i]))
            return 0;
    return vectors * DOUBLE_COUNT;
}

#endif
