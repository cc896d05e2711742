/* Strings, which are UTF-8 and count characters, and values as text, as Python writes them. */
#ifndef TENSQ_VALUE_TEXT_H
#define TENSQ_VALUE_TEXT_H

#include "value/value.h"

enum { TEXT_SIZE_MAX = 64 << 20 };

/* A byte that is no part of a character counts as one. */
int64_t text_length(const char *text);

/* Past that many characters, or at the end. */
const char *text_skip(const char *text, int64_t count);

bool text_copy(struct context *cx, const char *start, const char *end, struct value *string);

/* A string that is being put together. Set `cx` and leave the rest zero. After a failure it takes
 * no more, and text_finish fails. */
struct text_builder {
    struct context *cx;
    char *bytes;
    size_t size, capacity;
    bool has_failed;
};

void text_add_bytes(struct text_builder *text, const char *bytes, size_t size);
void text_add(struct text_builder *text, const char *string);
void text_add_repeated(struct text_builder *text, const char *bytes, size_t size, int64_t times);

/* As `str`, or with `is_quoted` as `repr`. A tensor with axes is written as its nested lists. */
void text_add_value(struct text_builder *text, struct value value, bool is_quoted);

bool text_finish(struct text_builder *text, struct value *string);

/* The same, for one value. */
bool text_of(struct context *cx, struct value value, bool is_quoted, struct value *string);

#endif
