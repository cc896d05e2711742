/* safetensors files, and indices of shards. An index runs up to the input's first NUL, and what
 * follows is its shard `s`. */
#include <stdlib.h>
#include <string.h>

#include "../reader.h"

static const char *const suffixes[] = {"", "", "#a", "#a:bf16:-1"};

/* Makes the header end at the first NUL, so that a mutation may change its length. */
static void mend_length(char *file, size_t size)
{
    uint64_t length;
    if (size < sizeof length)
        return;
    length = strnlen(file + sizeof length, size - sizeof length);
    memcpy(file, &length, sizeof length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    char *copy = reader_copy(input);
    bool is_index = variant / READER_MENDINGS % 2;
    size_t index_size = is_index ? strnlen(copy, input.size) : 0;
    size_t start = index_size + (is_index && index_size < input.size);
    struct reading reading = {{copy + start, input.size - start},
                              "in.safetensors",
                              suffixes[variant / READER_MENDINGS / 2],
                              .piped = "--from=safetensors",
                              .format = "safetensors"};
    if (reader_mends(variant))
        mend_length(copy + start, input.size - start);
    command_put("s", reading.content);
    if (is_index) {
        reading.content = (struct bytes){copy, index_size};
        reading.file = "in.safetensors.index.json";
        reading.piped = NULL;
    }
    reader_check(&reading, choice);
    free(copy);
    return 0;
}
