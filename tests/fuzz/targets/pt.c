/* PyTorch's files in both forms, and so pickles. A CRC of 0 counts as none, so most get that. */
#include <stdlib.h>
#include <string.h>

#include "../reader.h"

enum { CRC_AT = 16 }; /* in a record of the directory */

static const char *const suffixes[READER_MENDINGS] = {"", "", "#a", "#model/view:f32:-1"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    uint8_t *file = reader_copy(input);
    for (size_t at = 0;
         reader_mends(variant / READER_MENDINGS) && at + CRC_AT + sizeof(uint32_t) <= input.size;
         at++)
        if (memcmp(file + at, "PK\1\2", strlen("PK\1\2")) == 0)
            memset(file + at + CRC_AT, 0, sizeof(uint32_t));
    reader_check(&(struct reading){{file, input.size},
                                   "in.pt",
                                   suffixes[variant % READER_MENDINGS],
                                   .piped = "--from=pt",
                                   .format = "pt",
                                   .has_strings = true},
                 choice);
    free(file);
    return 0;
}
