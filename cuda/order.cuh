/* The jobs that sort, select, search and count. */
#ifndef TENSQ_CUDA_ORDER_CUH
#define TENSQ_CUDA_ORDER_CUH

#include "batch.cuh"
#include "scalar/bins.h"
#include "scalar/order.h"

/* clang-format off */
#define KEY_CASE(unused, T) case DTYPE_OF_##T: return T##_sort_key(array_at<word_##T>(array)[i]);
#define NAN_CASE(unused, T) case DTYPE_OF_##T: return T##_bits_are_nan(array_at<word_##T>(work.picks)[i]);
#define PUT_KEY_CASE(unused, T) \
    case DTYPE_OF_##T: array_at<word_##T>(work.result)[i] = T##_of_sort_key((sort_key_##T)key); break;
#define PUT_VALUE_CASE(unused, T) \
    case DTYPE_OF_##T: array_at<word_##T>(work.result)[i] = array_at<word_##T>(work.values)[element]; break;
#define BIN_CASE(T)                                                                  \
    case DTYPE_OF_##T: {                                                             \
        const scalar_##T *edges = array_at<scalar_##T>(work.values);                 \
        return T##_bin(edges, work.width, T##_bin_scale(edges, work.width),          \
                       widened<scalar_##T>(work.picks, work.pick_dtype, i));         \
    }

INLINE int64_t key_in(uint64_t array, uint32_t stored, int64_t i)
{
    switch (stored) { EACH_SORTED(KEY_CASE, _) default: return 0; }
}

INLINE bool pick_is_nan(const batch_launch &work, int64_t i)
{
    switch (work.dtype) { EACH_SORTED(NAN_CASE, _) default: return false; }
}

INLINE void put_key(const batch_launch &work, int64_t i, int64_t key)
{
    switch (work.dtype) { EACH_SORTED(PUT_KEY_CASE, _) default: break; }
}

INLINE void put_value(const batch_launch &work, int64_t i, int64_t element)
{
    switch (work.dtype) { EACH_SORTED(PUT_VALUE_CASE, _) default: break; }
}

INLINE int64_t bin_of_pick(const batch_launch &work, int64_t i)
{
    switch (work.dtype) { EACH_EDGE(BIN_CASE) default: return -1; }
}
/* clang-format on */

INLINE int64_t key_of(const batch_launch &work, int64_t element)
{
    return key_in(work.values, work.dtype, element) ^ -(int64_t)work.descending;
}

/* The steps are the CPU's, so that values which are not sorted give the same answer too. */
INLINE void search_pick(const batch_launch &work, int64_t i)
{
    int64_t key = key_in(work.picks, work.dtype, i), low = 0;
    for (int64_t left = work.value_count + 1; left > 1; left -= left / 2)
        if (search_passes((search_answer)work.answer, key_of(work, low + left / 2 - 1), key))
            low += left / 2;
    if (work.answer != SEARCH_FOUND)
        array_at<int64_t>(work.result)[i] = low;
    else
        array_at<uint8_t>(work.result)[i] =
            low < work.value_count && key_of(work, low) == key && !pick_is_nan(work, i);
}

INLINE void count_pick(const batch_launch &work, int64_t i)
{
    int64_t bin = work.value_count > 0 ? bin_of_pick(work, i)
                                       : widened<int64_t>(work.picks, work.pick_dtype, i);
    if (bin >= 0 && bin < work.width)
        atomicAdd(array_at<unsigned long long>(work.result) + bin, 1ULL);
}

/* What makes a key unsigned when it is added. */
INLINE uint64_t key_bias(const batch_launch &work)
{
    return UINT64_C(1) << (8 * sort_key_size((dtype)work.dtype) - 1);
}

/* A run is every so many of a list's values, so that neighbouring threads read neighbours. Its
 * tallies are bytes in two registers. */
INLINE void tally_run(const batch_launch &work, int64_t item)
{
    const unsigned half = HUNT_DIGITS / 2;
    hunt *found = array_at<hunt>(work.to) + item / work.runs;
    list_range list = list_of(work, item / work.runs / work.width);
    uint64_t prefix = found->prefix, lower = 0, upper = 0;
    for (int64_t i = item % work.runs; i < list.length; i += work.runs) {
        uint64_t digits = ((uint64_t)key_of(work, list.first + i) + key_bias(work)) >> work.shift;
        uint64_t one = (uint64_t)(digits >> HUNT_BITS == prefix) << 8 * (digits % half);
        lower += digits & half ? 0 : one;
        upper += digits & half ? one : 0;
    }
    for (unsigned digit = 0; digit < HUNT_DIGITS; digit++)
        if (uint8_t tally = (uint8_t)((digit < half ? lower : upper) >> 8 * (digit % half)))
            atomicAdd(&found->tallies[digit], (unsigned long long)tally);
}

INLINE void narrow_hunt(const batch_launch &work, int64_t item)
{
    hunt *found = array_at<hunt>(work.to) + item;
    int64_t rank = array_at<int64_t>(work.picks)[item % work.width];
    unsigned digit = 0;
    while (digit < HUNT_DIGITS - 1 && found->below + (int64_t)found->tallies[digit] <= rank)
        found->below += (int64_t)found->tallies[digit++];
    found->prefix = found->prefix << HUNT_BITS | digit;
    for (digit = 0; digit < HUNT_DIGITS; digit++)
        found->tallies[digit] = 0;
    if (work.shift == 0)
        put_key(work, item, (int64_t)(found->prefix - key_bias(work)));
}

/* Sorts each run of elements, by counting those that go before each. */
INLINE void rank_element(const batch_launch &work, int64_t element, list_range list)
{
    int64_t position = element - list.first, first = position - position % work.run_length;
    int64_t end = least_of(first + work.run_length, list.length);
    int64_t key = key_of(work, element), place = first;
    for (int64_t i = first; i < end; i++) {
        int64_t other = key_of(work, list.first + i);
        place += other < key || (other == key && i < position);
    }
    array_at<sort_item>(work.to)[list.first + place] = {key, position};
}

/* Writes up to `most` items of the merger of two sorted runs, from a position of the list on, and
 * tells how many. A search finds how many of each run go before that position. */
INLINE int64_t merge_stretch(const batch_launch &work, list_range list, int64_t position,
                             int64_t most)
{
    int64_t pair = position & -(2 * work.run_length), before = position - pair;
    const sort_item *left = array_at<sort_item>(work.from) + list.first + pair;
    int64_t lefts = least_of(work.kept, list.length - pair);
    int64_t rights =
        least_of(work.kept, list.length - pair - least_of(work.run_length, list.length - pair));
    const sort_item *right = left + (rights > 0 ? work.run_length : 0);
    int64_t i = before - least_of(before, rights);
    for (int64_t high = least_of(before, lefts); i < high;) {
        int64_t middle = i + (high - i) / 2;
        if (left[middle].key <= right[before - middle - 1].key)
            i = middle + 1;
        else
            high = middle;
    }
    sort_item *to = array_at<sort_item>(work.to) + list.first + position;
    int64_t count = least_of(most, lefts + rights - before);
    for (int64_t done = 0, j = before - i; done < count; done++) {
        bool is_left = j == rights || (i < lefts && left[i].key <= right[j].key);
        to[done] = *(is_left ? left + i : right + j);
        i += is_left;
        j += !is_left;
    }
    return count;
}

/* The stretch may cross from one list to the next. */
INLINE void merge_all(const batch_launch &work, int64_t item)
{
    list_range last = list_of(work, work.lists - 1);
    int64_t element = item * MERGED_STRETCH;
    int64_t end = least_of(element + MERGED_STRETCH, last.first + last.length);
    while (element < end) {
        list_range list = list_of(work, owner_of(work, element));
        element += merge_stretch(work, list, element - list.first, end - element);
    }
}

INLINE void merge_kept(const batch_launch &work, int64_t item)
{
    int64_t stretches = (work.kept + MERGED_STRETCH - 1) / MERGED_STRETCH;
    int64_t pair = item / stretches, before = item % stretches * MERGED_STRETCH;
    int64_t position = pair % work.runs * 2 * work.run_length + before;
    list_range list = list_of(work, pair / work.runs);
    if (position < list.length)
        merge_stretch(work, list, position, least_of(MERGED_STRETCH, work.kept - before));
}

INLINE void tell_some(const batch_launch &work, int64_t item)
{
    const sort_item *items =
        array_at<sort_item>(work.from) + list_of(work, item / work.width).first;
    if (work.job == JOB_TELL_TOP)
        array_at<int64_t>(work.result)[item] = items[item % work.width].position;
    else
        put_key(work, item, items[array_at<int64_t>(work.picks)[item % work.width]].key);
}

INLINE void sort_element(const batch_launch &work, int64_t element)
{
    list_range list = list_of(work, owner_of(work, element));
    if (work.job == JOB_RANK)
        return rank_element(work, element, list);
    int64_t position = array_at<sort_item>(work.from)[element].position;
    if (work.job == JOB_TELL_POSITIONS)
        array_at<int64_t>(work.result)[element] = position;
    else
        put_value(work, element, list.first + position);
}

ROUTINE void order_item(const batch_launch &work, int64_t item)
{
    if (work.job == JOB_CLEAR)
        array_at<uint64_t>(work.to)[item] = 0;
    else if (work.job == JOB_SEARCH)
        search_pick(work, item);
    else if (work.job == JOB_COUNT)
        count_pick(work, item);
    else if (work.job == JOB_TALLY)
        tally_run(work, item);
    else if (work.job == JOB_NARROW)
        narrow_hunt(work, item);
    else if (work.job >= JOB_TELL_TOP)
        tell_some(work, item);
    else if (work.job == JOB_MERGE_KEPT)
        merge_kept(work, item);
    else if (work.job == JOB_MERGE_ALL)
        merge_all(work, item);
    else
        sort_element(work, item);
}

#endif
