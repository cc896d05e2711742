/* The distinct strings of a tensor of text. Threads number them as they come, and on first use they
 * are numbered again in byte order, so nothing depends on the threads. */
#ifndef TENSQ_IO_LEXICON_H
#define TENSQ_IO_LEXICON_H

#include "base/arena.h"
#include "tensor/data.h"

struct lexicon;

/* The arena owns it. `name` is for messages. NULL with `err` set. */
struct lexicon *lexicon_create(struct arena *arena, const char *name, struct error *err);

/* Gives the string's number. Any thread may call it. A string that cannot be kept, for a NUL in it
 * or for want of memory, spoils the lexicon, which then keeps no more. */
int32_t lexicon_add(struct lexicon *lexicon, const char *bytes, size_t size);

/* In place of that, for a string that there was no memory to make. */
int32_t lexicon_spoil(struct lexicon *lexicon);

/* Once no thread adds to it: false with `err` set if it is spoilt, and then its memory is freed. */
bool lexicon_check(struct lexicon *lexicon, struct error *err);

/* Makes a tensor, whose source has those numbers in memory, one of text. */
void lexicon_attach(struct lexicon *lexicon, struct data *data);

#endif
