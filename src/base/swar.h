/* Looking for a byte among eight at once. Only the first mark in a word is sure to be right. */
#ifndef TENSQ_BASE_SWAR_H
#define TENSQ_BASE_SWAR_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define SWAR_ONES (UINT64_MAX / UINT8_MAX)

static inline uint64_t swar_load(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* Marks the bytes below a character of ASCII. */
static inline uint64_t swar_mark_below(uint64_t word, char c)
{
    return (word - SWAR_ONES * (unsigned char)c) & ~word & SWAR_ONES << 7;
}

static inline uint64_t swar_mark(uint64_t word, char c)
{
    return swar_mark_below(word ^ SWAR_ONES * (unsigned char)c, 1);
}

/* The position of the first of some marks. */
static inline int swar_first(uint64_t marks)
{
    return __builtin_ctzll(marks) / 8;
}

#endif
