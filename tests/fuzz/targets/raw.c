/* Raw bytes, the syntax of an input argument, and the detection of formats. The input's first line
 * is what follows the file's name in the argument, and the rest is the file. */
#include <stdlib.h>
#include <string.h>

#include "../reader.h"
#include "base/sizes.h"

enum { SUFFIX_LENGTH_MAX = 300 };

static const char *const files[] = {"in.raw", "in.dat", "in.JSON",        "in.csv",
                                    "in.npy", "in.npz", "in.safetensors", "in.a#b:f32"};
static const char *const options[] = {NULL, NULL, "--from=raw", "--from=csv"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    char *line = reader_copy(input);
    size_t length = strcspn(line, "\n");
    const char *file = files[variant % COUNT_OF(files)];
    /* Without a '/', the argument can name nothing outside the scratch folder. */
    if (length < input.size && length <= SUFFIX_LENGTH_MAX && !memchr(line, '/', length)) {
        line[length] = '\0';
        reader_check(&(struct reading){{line + length + 1, input.size - length - 1},
                                       file,
                                       line,
                                       options[variant / COUNT_OF(files)],
                                       .format = "npy"},
                     choice);
    }
    free(line);
    return 0;
}
