/* A *team* of one thread, for the routines that are written once for both executors. On the GPU
 * (cuda/team.cuh) a team is a block, and a *line* one of its warps.
 *
 * All threads of a team run a routine, and share out the rounds of these loops, which are
 * independent. One sees what another has written only after both have passed team_sync. */
#ifndef TENSQ_BASE_TEAM_H
#define TENSQ_BASE_TEAM_H

#include <stdbool.h>
#include <stdint.h>

#define TEAM_INLINE static inline __attribute__((always_inline, unused))
#define TEAM_ROUTINE static __attribute__((noinline))
#define TEAM_UNROLLED _Pragma("GCC unroll 8")

#ifdef __clang__
#define TEAM_INDEPENDENT
#else
#define TEAM_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The chains of a long sum, and the columns that a thread takes at once. Here a thread has all the
 * chains of its line, and on the GPU one. */
enum { LINE_WIDTH = 32, STRIP = LINE_WIDTH };

/* Shared by the team's threads, by its lines, and by the threads of one line. */
#define FOR_TEAM(i, first, end) \
    TEAM_INDEPENDENT for (int64_t i = (first), i##_end = (end); i < i##_end; i++)
#define FOR_LINES(i, first, end) for (int64_t i = (first); i < (end); i++)
#define FOR_ALONG FOR_TEAM

/* The team shares the points of a rectangle. */
#define FOR_PLACES(i, j, height, width) \
    for (int i = 0; i < (height); i++)  \
        for (int j = 0; j < (width); j++)

/* The team shares the strips, and a thread goes through its own. */
#define FOR_STRIPS(i, first, end) for (int64_t i = (first); i < (end); i += STRIP)
#define FOR_STRIP(i, count) FOR_TEAM (i, 0, count)

TEAM_INLINE void team_sync(void)
{
}

TEAM_INLINE bool team_leads(void)
{
    return true;
}

/* Several teams may note the same at once. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it. */
TEAM_INLINE void team_note(int32_t *place, int32_t value)
{
    __atomic_store_n(place, value, __ATOMIC_RELAXED);
}

/* The thread's first chain. */
TEAM_INLINE int64_t line_slot(void)
{
    return 0;
}

/* Every thread of a line calls these, and gets the largest value, the first thread's, or the total
 * of all the chains: the second half is added to the first until one is left. */
TEAM_INLINE int64_t line_most(int64_t value)
{
    return value;
}

TEAM_INLINE double line_first(double value)
{
    return value;
}

TEAM_INLINE double line_total(double *chains)
{
    TEAM_UNROLLED for (int half = LINE_WIDTH / 2; half > 0; half /= 2)
    {
        _Pragma("GCC unroll 2") for (int i = 0; i < half; i++) chains[i] += chains[i + half];
    }
    return chains[0];
}

#endif
