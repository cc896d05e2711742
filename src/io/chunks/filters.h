/* The codecs that need no library. */
#ifndef TENSQ_IO_CHUNKS_FILTERS_H
#define TENSQ_IO_CHUNKS_FILTERS_H

#include "io/chunks/codecs.h"

block_decoder filter_unlzf;

/* `to` has room for the block. */
void filter_unshuffle(struct block from, size_t element_size, char *to);

/* Whether the CHECKSUM_SIZE bytes after the block are its checksum. */
bool filter_matches_fletcher32(struct block block);
bool filter_matches_crc32c(struct block block);

#endif
