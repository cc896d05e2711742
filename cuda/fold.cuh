/* The steps of reductions. A tile climbs the adjacent-pair tree of scalar/accumulate.h two levels
 * at a time, with a thread for each four neighbours, until every kept point has one state. */
#ifndef TENSQ_CUDA_FOLD_CUH
#define TENSQ_CUDA_FOLD_CUH

#include "elements.cuh"
#include "scalar/accumulate.h"

/* States in the arena: where their first words start, and the bytes to each next word. */
struct states {
    unsigned offset, pitch;
};

template <int WORDS> INLINE state state_at(states from, unsigned index)
{
    auto word = [&](int i) {
        return i < WORDS ? value_at<uint64_t>(from.offset + i * from.pitch)[index] : 0;
    };
    return state_of(word(0), word(1), word(2), word(3));
}

template <int WORDS> INLINE void put_state(states to, unsigned index, state value)
{
    const uint64_t words[STATE_WORDS_MAX] = {value.a, value.b, value.c, value.d};
#pragma unroll
    for (int i = 0; i < WORDS; i++)
        value_at<uint64_t>(to.offset + i * to.pitch)[index] = words[i];
}

/* A level of the tree: `length` items for each of `kept` points, in the tile's order. */
struct tree_level {
    unsigned kept, length;
    bool kept_across;
};

INLINE tree_level level_above(tree_level below)
{
    return {below.kept, (below.length + FOLD_FAN - 1) / FOLD_FAN, below.kept_across};
}

/* Calls join(first, distance, count) for the neighbours under each item of the next level. */
template <int WORDS, class JOIN> INLINE void climb(states to, tree_level below, JOIN join)
{
    tree_level above = level_above(below);
    divisor line = divisor_of(below.kept_across ? below.kept : above.length);
#pragma unroll 1
    FOR_EACH_ITEM (i, above.kept * above.length) {
        unsigned slow = divide(i, line), fast = i - slow * line.value;
        unsigned along = FOLD_FAN * (below.kept_across ? slow : fast), left = below.length - along;
        unsigned first =
            below.kept_across ? along * below.kept + fast : slow * below.length + along;
        put_state<WORDS>(to, i,
                         join(first, below.kept_across ? below.kept : 1,
                              left < FOLD_FAN ? left : (unsigned)FOLD_FAN));
    }
}

/* Levels take turns in the step's two rooms, and the last goes to its result. */
INLINE states room_for(const launch_step *what, tree_level at, int room, unsigned result_pitch)
{
    if (at.length == 1)
        return {what->result, result_pitch};
    return {what->operands[room], at.kept * at.length * (unsigned)sizeof(uint64_t)};
}

template <int WORDS, state JOIN_STATES(state, state)>
ROUTINE void merge_states(const launch_step *what, states from, tree_level at, int room,
                          unsigned result_pitch)
{
    for (;; room = 3 - room) {
        states to = room_for(what, level_above(at), room, result_pitch);
        climb<WORDS>(to, at, [&](unsigned first, unsigned distance, unsigned count) {
            auto item = [&](unsigned i) { return state_at<WORDS>(from, first + i * distance); };
            state left = count > 1 ? JOIN_STATES(item(0), item(1)) : item(0);
            if (count <= 2)
                return left;
            return JOIN_STATES(left, count > 3 ? JOIN_STATES(item(2), item(3)) : item(2));
        });
        from = to;
        at = level_above(at);
        if (at.length == 1)
            return;
        __syncthreads();
    }
}

template <class T, int WORDS, state JOIN_STATES(state, state), class ONE, class FOUR>
INLINE void fold_elements(const launch_step *what, tree_level at, unsigned result_pitch, ONE lift,
                          FOUR lift4)
{
    tree_level above = level_above(at);
    states to = room_for(what, above, 1, result_pitch);
    const T *elements = value_at<T>(what->operands[0]);
    if (!at.kept_across && at.length % FOLD_FAN == 0) {
#pragma unroll 2
        FOR_EACH_ITEM (i, above.kept * above.length) {
            auto four = reinterpret_cast<const pack<T, FOLD_FAN> *>(elements)[i];
            put_state<WORDS>(to, i, lift4(four.at[0], four.at[1], four.at[2], four.at[3]));
        }
    } else {
        climb<WORDS>(to, at, [&](unsigned first, unsigned distance, unsigned count) {
            const T *run = elements + first;
            if (count == FOLD_FAN)
                return lift4(run[0], run[distance], run[2 * distance], run[3 * distance]);
            state rest = lift(run[0]);
#pragma unroll 1
            for (unsigned i = 1; i < count; i++)
                rest = JOIN_STATES(rest, lift(run[i * distance]));
            return rest;
        });
    }
    if (above.length == 1)
        return;
    __syncthreads();
    merge_states<WORDS, JOIN_STATES>(what, to, above, 2, result_pitch);
}

/* clang-format off */
#define DEFINE_FOLD(REDUCER, name, T, R, words, how)                                 \
    ROUTINE void fold_##name##_##T(const launch_step *what, tree_level at, unsigned result_pitch) { \
        fold_elements<stored_##T, words, combine_##how>(what, at, result_pitch,      \
            [](stored_##T x) { return name##_lift_##T(taken(x)); },                  \
            [](stored_##T w, stored_##T x, stored_##T y, stored_##T z) {             \
                return name##_lift4_##T(taken(w), taken(x), taken(y), taken(z));     \
            });                                                                      \
    }                                                                                \
    ROUTINE unsigned finish_##name##_##T(const launch_step *what, unsigned count, unsigned pitch) { \
        states from = {what->operands[0], pitch};                                    \
        stored_##R *results = value_at<stored_##R>(what->result);                    \
        word_u64 flags = 0;                                                          \
        _Pragma("unroll 1")                                                          \
        FOR_EACH_ITEM (i, count)                                                     \
            give(results[i], name##_finish_##T(state_at<words>(from, i), &flags));   \
        return (unsigned)flags;                                                      \
    }

#define CASE_OF(REDUCER, T) case FOLD_ROUTINE(REDUCE_##REDUCER, DTYPE_OF_##T)
#define FOLD_CASE(REDUCER, name, T, ...) \
    CASE_OF(REDUCER, T): return fold_##name##_##T(what, at, result_pitch);
#define MERGE_CASE(REDUCER, name, T, R, words, how) \
    CASE_OF(REDUCER, T): return merge_states<words, combine_##how>(what, from, at, 1, result_pitch);
#define FINISH_CASE(REDUCER, name, T, ...) \
    CASE_OF(REDUCER, T): return finish_##name##_##T(what, count, pitch);

EACH_REDUCTION(DEFINE_FOLD)

INLINE void fold(const launch_step *what, tree_level at, unsigned result_pitch)
{
    switch (what->routine) { EACH_REDUCTION(FOLD_CASE) default: return; }
}

INLINE void merge(const launch_step *what, states from, tree_level at, unsigned result_pitch)
{
    switch (what->routine) { EACH_REDUCTION(MERGE_CASE) default: return; }
}

INLINE unsigned finish(const launch_step *what, unsigned count, unsigned pitch)
{
    switch (what->routine) { EACH_REDUCTION(FINISH_CASE) default: return 0; }
}
/* clang-format on */

#endif
