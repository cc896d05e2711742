/* Cutting the rows of a table into blocks. Each is first taken to begin at a line's start, and
 * counted on any thread. The rare one that begins within a quoted cell is then counted again. */
#include "io/table/rows.h"

#include "base/sizes.h"
#include "io/blocks.h"

typedef signed char lanes __attribute__((vector_size(16)));

enum {
    BLOCK_SIZE = 128 << 10,
    STRETCH = 64 * sizeof(lanes) /* a count of the lines in one lane of it fits a byte */
};

struct row_count {
    const struct sheet *sheet;
    struct row_block *blocks;
};

static inline lanes load(const char *at)
{
    lanes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* False unless each line that is not empty is plainly a row. A true comparison is -1 in a lane. */
static bool count_plain_rows(char separator, const char *at, const char *end, int64_t *rows)
{
    bool is_plain = sheet_opens_row(separator, *at++);
    *rows = 1;
    while (is_plain && end - at >= STRETCH) {
        lanes counts = {0}, doubts = {0};
        for (const char *stop = at + STRETCH; at < stop; at += sizeof(lanes)) {
            lanes before = load(at - 1), bytes = load(at);
            __builtin_prefetch(at + 2 * STRETCH);
            lanes starts =
                ((before == '\n') | (before == '\r')) & ~((bytes == '\n') | (bytes == '\r'));
            counts -= starts;
            doubts |=
                (starts & ((bytes < '-') | (bytes == ';') | (bytes == (signed char)separator))) |
                (bytes == '"');
        }
        for (size_t i = 0; i < sizeof(lanes); i++) {
            *rows += counts[i];
            is_plain &= !doubts[i];
        }
    }
    for (; is_plain && at < end; at++) {
        bool starts = sheet_ends_line(at[-1]) && !sheet_ends_line(*at);
        *rows += starts;
        is_plain = *at != '"' && (!starts || sheet_opens_row(separator, *at));
    }
    return is_plain;
}

/* Moves the block's end to that of its last row. */
static bool count_block(void *context, int64_t number)
{
    const struct row_count *count = context;
    struct row_block *block = &count->blocks[number];
    const char *at = block->start;
    if (at < block->end && count_plain_rows(count->sheet->separator, at, block->end, &block->count))
        return true;
    int64_t rows = 0;
    for (;; rows++) {
        const char *gap = at;
        at = sheet_find_row(count->sheet, at, block->end);
        block->has_comment |= at > gap && memchr(gap, '#', (size_t)(at - gap));
        if (!block->empty_row)
            block->empty_row = sheet_find_empty_row(count->sheet, gap, at);
        if (at >= block->end)
            break;
        at = sheet_skip_row(count->sheet, at);
    }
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
    struct row_count count = {sheet, blocks};
    blocks_run(rows->block_count, threads, count_block, &count);
    for (int64_t i = 0; i < rows->block_count; i++) {
        if (i > 0 && blocks[i].start != blocks[i - 1].end) {
            blocks[i] = (struct row_block){.start = blocks[i - 1].end, .end = cuts[i]};
            count_block(&count, i);
        }
        blocks[i].first = rows->count;
        rows->count += blocks[i].count;
        rows->has_comment |= blocks[i].has_comment;
        rows->empty_row = rows->empty_row ? rows->empty_row : blocks[i].empty_row;
    }
    return true;
}
