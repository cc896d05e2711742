/* Tensors of text, whose strings are read, and their dictionary made, on first use. */
#ifndef TENSQ_IO_WORDS_H
#define TENSQ_IO_WORDS_H

#include "io/medium.h"
#include "tensor/layout.h"

struct words;

/* Gives the next element. */
bool words_add(struct words *words, const char *bytes, size_t size, struct error *err);

/* Adds all the elements, in C order. Any thread may be the one that calls it. */
typedef bool words_reader(void *context, struct words *words, struct error *err);

/* The name and the context last as long as the input. A scalar is read now, as a string. */
bool words_tensor(struct input *input, const char *name, const struct shape *shape,
                  words_reader *read, void *context, struct data *data, struct error *err);

/* Strings of one size. They end at a NUL. */
struct fixed_text {
    int64_t size;
    enum { FIXED_BYTES, FIXED_SPACE_PADDED, FIXED_UTF32, FIXED_UTF32_BIG_ENDIAN } encoding;
};

/* The same for such strings, wherever a layout of bytes puts them. */
bool words_fixed(const struct medium *medium, const struct layout *layout, struct fixed_text text,
                 struct data *data, struct error *err);

#endif
