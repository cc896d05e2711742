/* .npz archives. Most have their CRCs mended, so that a mutated member is still read. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "../reader.h"

/* Offsets in a member's record in the directory, and in the header before its bytes. */
enum { METHOD_AT = 10, CRC_AT = 16, PACKED_SIZE_AT = 20, HEADER_AT = 42, RECORD_SIZE = 46 };
enum { NAME_LENGTH_AT = 26, EXTRA_LENGTH_AT = 28, HEADER_SIZE = 30 };
enum { INFLATED_SIZE_MAX = 1 << 20 };

static const char *const suffixes[] = {"", "", "", "", "", "#a", "#arr_0:bf16", "#a:f32:-1"};

static size_t number_at(const uint8_t *at, size_t width)
{
    size_t number = 0;
    memcpy(&number, at, width);
    return number;
}

static uint32_t crc_of(const uint8_t *packed, size_t size, bool deflated)
{
    static uint8_t inflated[INFLATED_SIZE_MAX];
    static struct libdeflate_decompressor *inflater;
    if (!deflated)
        return libdeflate_crc32(0, packed, size);
    size_t length = 0;
    inflater = inflater ? inflater : libdeflate_alloc_decompressor();
    libdeflate_deflate_decompress(inflater, packed, size, inflated, sizeof inflated, &length);
    return libdeflate_crc32(0, inflated, length);
}

static void mend_crc(const uint8_t *file, size_t size, uint8_t *record)
{
    size_t header = number_at(record + HEADER_AT, sizeof(uint32_t));
    size_t packed_size = number_at(record + PACKED_SIZE_AT, sizeof(uint32_t));
    if (header + HEADER_SIZE > size)
        return;
    size_t start = header + HEADER_SIZE +
                   number_at(file + header + NAME_LENGTH_AT, sizeof(uint16_t)) +
                   number_at(file + header + EXTRA_LENGTH_AT, sizeof(uint16_t));
    if (start + packed_size <= size)
        memcpy(record + CRC_AT, &(uint32_t){crc_of(file + start, packed_size, record[METHOD_AT])},
               sizeof(uint32_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint8_t magic[] = {'P', 'K', 1, 2};
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    uint8_t *file = reader_copy(input);
    for (size_t at = 0; reader_mends(variant) && at + RECORD_SIZE <= input.size; at++)
        if (file[at] == magic[0] && memcmp(file + at, magic, sizeof magic) == 0)
            mend_crc(file, input.size, file + at);
    reader_check(&(struct reading){{file, input.size},
                                   "in.npz",
                                   suffixes[variant / READER_MENDINGS],
                                   .piped = "--from=npz",
                                   .format = "npz"},
                 choice);
    free(file);
    return 0;
}
