/* The bytes of one member of a zip archive, with their length and CRC checked. */
#ifndef TENSQ_IO_ZIP_ENTRY_H
#define TENSQ_IO_ZIP_ENTRY_H

#include "io/medium.h"

/* What the archive's directory says of a member. Its packed bytes lie within the input. */
struct zip_entry {
    const char *name; /* for messages */
    struct input *input;
    int64_t start, packed_size, size;
    uint32_t crc;
    bool lacks_crc;
};

/* A member of up to this many bytes is checked as soon as any of it is read. */
enum { ENTRY_SMALL_SIZE = 64 << 10 };

/* These give a member in the input's arena, or NULL with `err` set. If it is corrupt, the read
 * that completes it fails, or else its `verify`. */
struct member *entry_open_plain(const struct zip_entry *entry, struct error *err);
struct member *entry_open_deflated(const struct zip_entry *entry, struct error *err);

static inline bool entry_check_crc(const struct zip_entry *entry, uint32_t crc, struct error *err)
{
    return crc == entry->crc || entry->lacks_crc ||
           error_set(err, "%s: corrupt: its CRC is %08x, but the archive states %08x", entry->name,
                     crc, entry->crc);
}

#endif
