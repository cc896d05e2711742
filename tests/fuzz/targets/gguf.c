/* GGUF files. */
#include "../reader.h"

static const char *const suffixes[READER_MENDINGS] = {"", "", "#a", "#a:f32:-1"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    reader_check(&(struct reading){input, "in.gguf", suffixes[variant % READER_MENDINGS],
                                   .piped = "--from=gguf", .format = "pt", .has_strings = true},
                 choice);
    return 0;
}
