/* The records of a zip archive of stored members, byte for byte as np.savez writes them. libzip
 * cannot write them: it must pull each member's bytes in order, and be able to seek. */
#ifndef TENSQ_IO_NPZ_RECORDS_H
#define TENSQ_IO_NPZ_RECORDS_H

#include "io/npz/npz.h"

enum {
    RECORD_KEY_MAX = UINT16_MAX - (sizeof NPZ_SUFFIX - 1),
    RECORD_ROOM = UINT16_MAX + 128 /* for any record, with its name */
};

struct record_member {
    const char *key;
    int64_t offset; /* of its local header */
    int64_t size;
    uint32_t crc;
};

/* These write a record and return its size, which no CRC changes. */
size_t record_local(char *bytes, const struct record_member *member);
size_t record_central(char *bytes, const struct record_member *member);

/* For a directory of `count` records, from `start` up to `end`. */
size_t record_end(char *bytes, int64_t count, int64_t start, int64_t end);

#endif
