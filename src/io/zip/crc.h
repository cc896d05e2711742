/* The CRC-32 of bytes that come in any order: it is the exclusive or of each run's share. */
#ifndef TENSQ_IO_ZIP_CRC_H
#define TENSQ_IO_ZIP_CRC_H

#include <stddef.h>
#include <stdint.h>

/* The share of a run that `following` more bytes come after. */
uint32_t crc_share(const void *bytes, size_t size, int64_t following);

#endif
