/* ONNX models and tensors, and so Protocol Buffers. The input is its own external data, `s`. */
#include "../reader.h"

static const char *const suffixes[READER_MENDINGS] = {"", "", "", "#a"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    command_put("s", input);
    reader_check(&(struct reading){input, "in.onnx", suffixes[variant % READER_MENDINGS],
                                   .format = "pt", .has_strings = true},
                 choice);
    return 0;
}
