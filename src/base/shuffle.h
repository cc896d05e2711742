/* Choosing elements from two vectors, which gcc before 12 spells another way than clang. */
#ifndef TENSQ_BASE_SHUFFLE_H
#define TENSQ_BASE_SHUFFLE_H

/* The places count through `a` and then `b`. PLACES is a vector of integers, as many and as wide as
 * the elements of `a`. */
#ifdef __clang__
#define SHUFFLE(PLACES, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(PLACES, a, b, ...) __builtin_shuffle(a, b, (PLACES){__VA_ARGS__})
#endif

#endif
