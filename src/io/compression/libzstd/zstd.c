/* zstd, for whole files and for chunks. */
#include <zstd.h>
#include <zstd_errors.h>

#include "base/sizes.h"
#include "io/compression/libzstd/calls.h"
#include "io/output.h"
#include "io/plugin.h"

enum {
    WINDOW_LOG_MIN = 10,
    WINDOW_LOG_MAX = 31,
    WORKERS_MAX = 8,
    JOB_SIZE = 1 << 20,
    OUTPUT_STEP_SIZE = 128 << 10
};

static bool check(const char *name, size_t status, struct error *err)
{
    ZSTD_ErrorCode code = ZSTD_getErrorCode(status);
    if (code == ZSTD_error_memory_allocation || code == ZSTD_error_frameParameter_windowTooLarge)
        return error_set(err, "%s: out of memory: zstd would pass the budget", name);
    return !ZSTD_isError(status) ||
           error_set(err, "%s: corrupt: the zstd data fails: %s", name, ZSTD_getErrorName(status));
}

struct unzstd {
    struct decompressor decompressor;
    const char *name;
    struct budget *budget;
    ZSTD_DCtx *context;
};

static bool step(struct decompressor *decompressor, struct byte_flow *flow, struct error *err)
{
    struct unzstd *unzstd = (struct unzstd *)decompressor;
    ZSTD_inBuffer in = {flow->from, flow->from_size, 0};
    ZSTD_outBuffer out = {flow->to, flow->to_size, 0};
    size_t status = ZSTD_decompressStream(unzstd->context, &out, &in);
    *flow = (struct byte_flow){flow->from + in.pos, in.size - in.pos, flow->to + out.pos,
                               out.size - out.pos, status == 0};
    return check(unzstd->name, status, err);
}

static void close_unzstd(struct decompressor *decompressor)
{
    struct unzstd *unzstd = (struct unzstd *)decompressor;
    ZSTD_freeDCtx(unzstd->context);
    budget_free(unzstd->budget, unzstd);
}

static struct decompressor *open_unzstd(const char *name, struct budget *budget, struct error *err)
{
    struct unzstd *unzstd = budget_alloc(budget, sizeof *unzstd, err);
    if (!unzstd)
        return NULL;
    *unzstd = (struct unzstd){{step, close_unzstd}, name, budget, ZSTD_createDCtx()};
    int window_log = WINDOW_LOG_MIN;
    while (window_log < WINDOW_LOG_MAX && budget_left(budget) >> (window_log + 1) > 0)
        window_log++;
    if (unzstd->context
            ? check(name, ZSTD_DCtx_setParameter(unzstd->context, ZSTD_d_windowLogMax, window_log),
                    err)
            : error_set(err, "%s: out of memory", name))
        return &unzstd->decompressor;
    close_unzstd(&unzstd->decompressor);
    return NULL;
}

struct zstd {
    struct compressor compressor;
    struct output *output;
    ZSTD_CCtx *context;
    char bytes[OUTPUT_STEP_SIZE];
};

static bool write_zstd(struct compressor *compressor, const void *bytes, size_t size,
                       struct error *err)
{
    struct zstd *zstd = (struct zstd *)compressor;
    ZSTD_inBuffer in = {bytes, size, 0};
    for (size_t left = 1; size > 0 ? in.pos < size : left > 0;) {
        ZSTD_outBuffer out = {zstd->bytes, sizeof zstd->bytes, 0};
        left =
            ZSTD_compressStream2(zstd->context, &out, &in, size > 0 ? ZSTD_e_continue : ZSTD_e_end);
        if (!check(zstd->output->name, left, err) ||
            !output_emit(zstd->output, zstd->bytes, out.pos, err))
            return false;
    }
    return true;
}

static void close_zstd(struct compressor *compressor)
{
    struct zstd *zstd = (struct zstd *)compressor;
    ZSTD_freeCCtx(zstd->context);
    budget_free(zstd->output->arena->budget, zstd);
}

/* Any number of workers but none gives the same bytes. A library without threads refuses them, and
 * then works alone. */
static struct compressor *open_zstd(struct output *output, struct error *err)
{
    struct zstd *zstd = budget_alloc(output->arena->budget, sizeof *zstd, err);
    if (!zstd)
        return NULL;
    zstd->compressor = (struct compressor){write_zstd, close_zstd};
    zstd->output = output;
    if (!(zstd->context = ZSTD_createCCtx())) {
        close_zstd(&zstd->compressor);
        error_set(err, "%s: out of memory", output->name);
        return NULL;
    }
    ZSTD_CCtx_setParameter(zstd->context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(zstd->context, ZSTD_c_nbWorkers,
                           (int)size_clamp(output->threads, 1, WORKERS_MAX));
    ZSTD_CCtx_setParameter(zstd->context, ZSTD_c_jobSize, JOB_SIZE);
    return &zstd->compressor;
}

static bool decode(const char *name, struct block from, struct block *to, struct error *err)
{
    to->size = ZSTD_decompress(to->bytes, to->size, from.bytes, from.size);
    return check(name, to->size, err);
}

static const struct zstd_calls calls = {{open_unzstd, open_zstd}, decode};
PLUGIN_EXPORT(calls);
