/* Cutting the rows of a table into blocks. Each is first taken to begin at a line's start, and
 * counted on any thread. The rare one that begins within a quoted cell is then counted again. */
#include "io/table/rows.h"

#include "base/sizes.h"
#include "io/blocks.h"

enum {
    BLOCK_SIZE = 128 << 10,
    LANES = 128 /* bytes examined at once; a count of them must fit a byte */
};

struct count {
    const struct sheet *sheet;
    struct row_block *blocks;
};

static inline bool starts_line(const char *at)
{
    return ((at[-1] == '\n') | (at[-1] == '\r')) & (at[0] != '\n') & (at[0] != '\r');
}

static inline bool needs_care(const char *at)
{
    return (starts_line(at) & sheet_may_open_gap(*at)) | (*at == '"');
}

/* False unless each line that is not empty is plainly a row. The fixed count of the inner loop is
 * what lets the compiler vectorise it. */
static bool count_plain_rows(const char *at, const char *end, int64_t *rows)
{
    uint8_t care = sheet_may_open_gap(*at);
    int64_t count = !sheet_ends_line(*at++);
    for (; end - at >= LANES && !care; at += LANES) {
        uint8_t starts = 0;
        for (int i = 0; i < LANES; i++) {
            starts += starts_line(at + i);
            care |= needs_care(at + i);
        }
        count += starts;
    }
    for (; at < end && !care; at++) {
        count += starts_line(at);
        care |= needs_care(at);
    }
    *rows = count;
    return !care;
}

/* Moves the block's end to that of its last row. */
static bool count_block(void *context, int64_t number)
{
    const struct count *count = context;
    struct row_block *block = &count->blocks[number];
    const char *at = block->start;
    if (at < block->end && count_plain_rows(at, block->end, &block->count))
        return true;
    int64_t rows = 0;
    for (; (at = sheet_find_row(count->sheet, at, block->end)) < block->end; rows++)
        at = sheet_skip_row(count->sheet, at);
    block->count = rows;
    block->end = at;
    return true;
}

bool rows_cut(const struct sheet *sheet, const char *at, int threads, struct arena *arena,
              struct rows *rows, struct error *err)
{
    size_t blocks_max = (size_t)size_divide_up(sheet->end - at, BLOCK_SIZE);
    struct row_block *blocks = arena_alloc(arena, blocks_max, sizeof *blocks, err);
    if (!blocks)
        return false;
    *rows = (struct rows){.blocks = blocks};
    while (at < sheet->end) {
        const char *end = sheet_next_line(at + size_min(BLOCK_SIZE, sheet->end - at) - 1);
        blocks[rows->block_count++] = (struct row_block){.start = at, .end = end};
        at = end;
    }
    const char **cuts = arena_alloc(arena, blocks_max, sizeof *cuts, err);
    if (!cuts)
        return false;
    for (int64_t i = 0; i < rows->block_count; i++)
        cuts[i] = blocks[i].end;
    struct count count = {sheet, blocks};
    blocks_run(rows->block_count, threads, count_block, &count);
    for (int64_t i = 0; i < rows->block_count; i++) {
        if (i > 0 && blocks[i].start != blocks[i - 1].end) {
            blocks[i] = (struct row_block){.start = blocks[i - 1].end, .end = cuts[i]};
            count_block(&count, i);
        }
        blocks[i].first = rows->count;
        rows->count += blocks[i].count;
    }
    return true;
}
