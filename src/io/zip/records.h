/* The records of a zip archive of stored members, byte for byte as np.savez writes them. libzip
 * cannot write them: it must pull each member's bytes in order, and be able to seek. */
#ifndef TENSQ_IO_ZIP_RECORDS_H
#define TENSQ_IO_ZIP_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ZIP_MAGIC "PK\3\4"
#define ZIP_EMPTY_MAGIC "PK\5\6"

enum {
    RECORD_ALIGNMENT = 64,
    RECORD_ROOM = UINT16_MAX + 256 /* for any record, with its name */
};

struct record_member {
    const char *name;
    int64_t offset; /* of its local header */
    int64_t size;
    uint32_t crc;
    bool is_aligned; /* its bytes start on a multiple of RECORD_ALIGNMENT, as PyTorch maps them */
};

/* These write a record and return its size, which no CRC changes. */
size_t record_local(char *bytes, const struct record_member *member);
size_t record_central(char *bytes, const struct record_member *member);

/* For a directory of `count` records, from `start` up to `end`. */
size_t record_end(char *bytes, int64_t count, int64_t start, int64_t end);

#endif
