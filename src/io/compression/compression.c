/* The table of compressions. */
#include "io/compression/compression.h"

#include <string.h>
#include <strings.h>

#include "base/sizes.h"
#include "io/compression/gzip.h"
#include "io/compression/libzstd/calls.h"
#include "io/plugin.h"

static const struct compression_calls *load_zstd(const char *name, struct error *err)
{
    const struct zstd_calls *calls = plugin_load(PLUGIN_ZSTD, name, err);
    return calls ? &calls->streams : NULL;
}

/* The second of zstd is a frame to be skipped, with which pzstd begins. */
static const struct compression compressions[] = {
    {".gz", MAGICS(MAGIC(0, GZIP_MAGIC)), gzip_load},
    {".zst", MAGICS(MAGIC(0, ZSTD_MAGIC), MAGIC(0, "\x50\x2a\x4d\x18")), load_zstd},
};

const struct compression *compression_by_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(compressions); i++)
        if (strcasecmp(dot, compressions[i].extension) == 0)
            return &compressions[i];
    return NULL;
}

const struct compression *compression_by_signature(const char *head, size_t size,
                                                   const struct magic **magic)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        for (*magic = compressions[i].magics; (*magic)->bytes; ++*magic)
            if ((*magic)->size <= size && memcmp(head, (*magic)->bytes, (*magic)->size) == 0)
                return &compressions[i];
    return NULL;
}
