/* One array of Zarr, of either version. Its document runs up to the input's first NUL, and what
 * follows is its first chunk or shard. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "../reader.h"

static void put(const char *store, const char *name, struct bytes content)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", store, name);
    command_put(path, content);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input);
    bool is_old = (choice >> READER_CHECK_BITS) % 2;
    const char *store = is_old ? "2.zarr" : "3.zarr";
    size_t length = input.size ? strnlen(input.start, input.size) : 0,
           start = length + (length < input.size);
    struct bytes document = {input.start, length},
                 chunk = {(const char *)input.start + start, input.size - start};
    command_make_folder(store);
    put(store, is_old ? ".zarray" : "zarr.json", document);
    put(store, "0.0", chunk);
    if (is_old)
        put(store, ".zattrs", document);
    reader_check(&(struct reading){.file = store, "", .format = "pt", .has_strings = true}, choice);
    return 0;
}
