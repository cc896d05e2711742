/* Blosc, through those of its calls that have no global state. */
#include <blosc.h>

#include "io/chunks/libblosc/calls.h"
#include "io/plugin.h"

static bool decode(const char *name, struct block from, struct block *to, struct error *err)
{
    size_t size;
    if (blosc_cbuffer_validate(from.bytes, from.size, &size) != 0 || size > to->size ||
        blosc_decompress_ctx(from.bytes, to->bytes, size, 1) != (int)size)
        return error_set(err, "%s: truncated or corrupt: the Blosc data of a chunk fails", name);
    to->size = size;
    return true;
}

static const struct blosc_calls calls = {decode};
PLUGIN_EXPORT(calls);
