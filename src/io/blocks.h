/* Work on numbered blocks of text, shared among threads. */
#ifndef TENSQ_IO_BLOCKS_H
#define TENSQ_IO_BLOCKS_H

#include "io/output.h"

/* Calls `work` for the blocks below `count`, until it returns false. Returns the number of the
 * first block for which it did, or `count`. All blocks before that one are done. */
int64_t blocks_run(int64_t count, int threads, bool (*work)(void *context, int64_t number),
                   void *context);

/* A text whose blocks can each be made alone, by several threads at once. */
struct block_text {
    int64_t count;
    size_t room; /* that any block fits */

    /* Returns the size of the block. */
    size_t (*encode)(const void *context, int64_t number, char *bytes);
    const void *context;
};

/* Appends the blocks in order. */
bool blocks_write(struct output *output, const struct block_text *text, int threads,
                  struct error *err);

#endif
