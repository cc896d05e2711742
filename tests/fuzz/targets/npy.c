/* .npy files: plain, structured and several in one. */
#include <stdlib.h>
#include <string.h>

#include "../reader.h"

enum { VERSION_AT = 6, LENGTH_AT = 8 };

static const char *const suffixes[] = {"",         "", "", "", "#a", ":bf16", ":float8_e4m3fn",
                                       ":f32:-1x2"};

/* Makes the header end at its first line end, so that a mutation may change its length. */
static void mend_length(uint8_t *file, size_t size)
{
    size_t width = size > VERSION_AT && file[VERSION_AT] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    size_t start = LENGTH_AT + width;
    const uint8_t *end = size > start ? memchr(file + start, '\n', size - start) : NULL;
    if (end)
        memcpy(file + LENGTH_AT, &(size_t){(size_t)(end + 1 - file) - start}, width);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    uint8_t *file = reader_copy(input);
    if (reader_mends(variant))
        mend_length(file, input.size);
    reader_check(&(struct reading){{file, input.size},
                                   "in.npy",
                                   suffixes[variant / READER_MENDINGS],
                                   .piped = "--from=npy",
                                   .format = "npy"},
                 choice);
    free(file);
    return 0;
}
