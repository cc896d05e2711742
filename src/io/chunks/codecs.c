/* Undoing codecs, last first. */
#include "io/chunks/codecs.h"

#include <libdeflate.h>
#include <string.h>

#include "io/chunks/filters.h"
#include "io/chunks/libblosc/calls.h"
#include "io/compression/libzstd/calls.h"
#include "io/plugin.h"

/* What the steps before one can have added to a chunk: this, and a share of its size. */
enum { GROWTH = 1024, GROWTH_SHARE = 16 };

static bool inflate_block(const char *name, bool is_gzip, struct block from, struct block *to,
                          struct error *err)
{
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        return error_set(err, "%s: out of memory", name);
    enum libdeflate_result result =
        (is_gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
            decompressor, from.bytes, from.size, to->bytes, to->size, &to->size);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS ||
           error_set(err, "%s: truncated or corrupt: the deflated data of a chunk fails", name);
}

static bool decode_zlib(const char *name, struct block from, struct block *to, struct error *err)
{
    return inflate_block(name, false, from, to, err);
}

static bool decode_gzip(const char *name, struct block from, struct block *to, struct error *err)
{
    return inflate_block(name, true, from, to, err);
}

bool codecs_add(struct codecs *codecs, enum codec_kind kind, size_t element_size, const char *name,
                struct error *err)
{
    static block_decoder *const own[CODEC_CRC32C + 1] = {
        [CODEC_ZLIB] = decode_zlib, [CODEC_GZIP] = decode_gzip, [CODEC_LZF] = filter_unlzf};
    const struct zstd_calls *zstd = NULL;
    const struct blosc_calls *blosc = NULL;
    if (codecs->count == CODECS_MAX)
        return error_set(err, "%s: its codecs are over the limit of %d", name, CODECS_MAX);
    if ((kind == CODEC_ZSTD && !(zstd = plugin_load(PLUGIN_ZSTD, name, err))) ||
        (kind == CODEC_BLOSC && !(blosc = plugin_load(PLUGIN_BLOSC, name, err))))
        return false;
    codecs->each[codecs->count++] = (struct codec){kind, element_size ? element_size : 1,
                                                   zstd    ? zstd->decode
                                                   : blosc ? blosc->decode
                                                           : own[kind]};
    return true;
}

static bool strip_checksum(enum codec_kind kind, const char *name, struct block *block,
                           struct error *err)
{
    bool has_one = block->size >= CHECKSUM_SIZE;
    block->size -= has_one ? CHECKSUM_SIZE : 0;
    return (has_one &&
            (kind == CODEC_CRC32C ? filter_matches_crc32c : filter_matches_fletcher32)(*block)) ||
           error_set(err, "%s: truncated or corrupt: a checksum does not match", name);
}

static bool fail_size(const char *name, size_t size, size_t wanted, struct error *err)
{
    return error_set(err, "%s: truncated or corrupt: a chunk has %zu bytes, not %zu", name, size,
                     wanted);
}

static bool undo(const struct codec *codec, const char *name, struct block from, struct block *to,
                 struct error *err)
{
    if (codec->decode)
        return codec->decode(name, from, to, err);
    if (from.size > to->size)
        return fail_size(name, from.size, to->size, err);
    filter_unshuffle(from, codec->element_size, to->bytes);
    to->size = from.size;
    return true;
}

bool codecs_decode(const struct codecs *codecs, uint32_t skipped, const char *name,
                   struct budget *budget, struct block from, struct block to, struct error *err)
{
    char *held = NULL;
    bool sound = true;
    for (int i = codecs->count; sound && i-- > 0;) {
        const struct codec *codec = &codecs->each[i];
        if (skipped >> i & 1)
            continue;
        if (codec->kind >= CODEC_FLETCHER32) {
            sound = strip_checksum(codec->kind, name, &from, err);
            continue;
        }
        struct block next = to;
        if (i > 0) {
            next.size += to.size / GROWTH_SHARE + GROWTH;
            next.bytes = budget_alloc(budget, next.size, err);
        }
        sound = next.bytes && undo(codec, name, from, &next, err);
        budget_free(budget, held);
        held = i > 0 ? next.bytes : NULL;
        from = next;
    }
    sound = sound && (from.size == to.size || fail_size(name, from.size, to.size, err));
    if (sound && from.bytes != to.bytes)
        memcpy(to.bytes, from.bytes, to.size);
    budget_free(budget, held);
    return sound;
}
