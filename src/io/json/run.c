/* Long runs of numbers in arrays of one shape, scanned on all threads.
 *
 * The text is cut into blocks, each beginning with a word. A first pass counts the words of each,
 * which tells every block the index of its first element. From that it knows where its elements
 * go, and which brackets must follow each, so the second pass needs no copying or merging. */
#include "io/json/run.h"

#include "base/sizes.h"
#include "io/blocks.h"

struct run_block {
    const char *start, *end;
    int64_t first, count; /* elements, numbered from the start of the run */

    /* The end of the last whole item, or NULL, and the elements up to there. */
    const char *item_end;
    int64_t elements_before;
};

struct run_scan {
    int rank;                 /* of an item */
    int64_t extent[RANK_MAX]; /* innermost first */
    int64_t item_size;
    bool top_level;
    struct json_type type;
    char *elements;

    struct run_block *blocks;
    int64_t block_count, first_unfinished;
};

/* The fixed count of the inner loop is what lets the compiler vectorise it. */
static int64_t count_words(const char *at, const char *end)
{
    int64_t count = 0;
    for (; end - at >= JSON_LANES; at += JSON_LANES) {
        uint8_t starts = 0;
        for (int i = 0; i < JSON_LANES; i++)
            starts += json_starts_word(at + i);
        count += starts;
    }
    for (; at < end; at++)
        count += json_starts_word(at);
    return count;
}

static bool count_block(void *context, int64_t number)
{
    struct run_block *block = &((struct run_scan *)context)->blocks[number];
    block->count = count_words(block->start, block->end);
    return true;
}

/* Moves past `count` of a character and the blanks before each. NULL if they are not there. */
SCALAR_INLINE const char *skip_marks(const char *at, char mark, int count)
{
    for (; count > 0; count--) {
        if (*at != mark && *(at = json_skip_blanks(at)) != mark)
            return NULL;
        at++;
    }
    return at;
}

/* Moves from the end of a number, or of the `closed` arrays that it ends, to the next number. */
SCALAR_INLINE const char *skip_to_number(const struct run_scan *scan, const char *at, int closed)
{
    at = skip_marks(at, ',', !scan->top_level || closed < scan->rank);
    at = at ? skip_marks(at, '[', closed) : NULL;
    return at ? json_skip_blanks(at) : NULL;
}

/* Returns whether the whole block was as expected. */
static bool scan_block(void *context, int64_t number)
{
    const struct run_scan *shared = context;
    struct run_block *block = &shared->blocks[number];
    /* Local copies, which the stores of elements cannot alias. */
    const struct run_scan scan = {.rank = shared->rank, .top_level = shared->top_level};
    const struct json_type type = shared->type;
    size_t size = dtype_size(type.dtype);
    char *element = shared->elements + block->first * size;
    int64_t left[RANK_MAX], index = block->first, end = block->first + block->count;
    for (int64_t axis = 0, rest = index; axis < scan.rank; rest /= shared->extent[axis++])
        left[axis] = shared->extent[axis] - rest % shared->extent[axis];

    const char *at = block->start, *item_end = NULL;
    int64_t elements_before = 0;
    for (; at && index < end; element += size) {
        at = json_scalar_read(at, &type, element);
        if (!at)
            break;
        index++;
        int closed = 0;
        for (; closed < scan.rank && --left[closed] == 0; closed++)
            left[closed] = shared->extent[closed];
        at = skip_marks(at, ']', closed);
        if (at && closed == scan.rank) {
            item_end = at;
            elements_before = index;
        }
        at = at ? skip_to_number(&scan, at, closed) : NULL;
    }
    block->item_end = item_end;
    block->elements_before = elements_before;
    return at == block->end && index == end;
}

/* Notes the shape of an item and returns its column of numbers, or NULL if it is not that simple.
 */
static struct column *describe_items(struct run_scan *scan, struct column *column)
{
    int64_t extent[RANK_MAX];
    for (; column->kind == COLUMN_LISTS && scan->rank < RANK_MAX; column = column->items)
        extent[scan->rank++] = column->extent;
    if (column->kind != COLUMN_NUMBERS || column_is_unsettled(column))
        return NULL;
    scan->item_size = 1;
    for (int axis = 0; axis < scan->rank; axis++) {
        scan->extent[axis] = extent[scan->rank - 1 - axis];
        scan->item_size *= scan->extent[axis];
    }
    scan->type = column->type;
    return column;
}

static void cut_blocks(struct run_scan *scan, const char *at, const char *limit,
                       const char *text_end)
{
    while (at < limit) {
        const char *end = at + size_min(JSON_BLOCK_SIZE, limit - at);
        while (end < text_end && !json_starts_word(end))
            end++;
        scan->blocks[scan->block_count++] = (struct run_block){.start = at, .end = end};
        at = end;
    }
}

/* Keeps the whole items before the first thing that was not as expected. */
static void keep_items(struct json_run *run, const struct run_scan *scan, struct column *numbers)
{
    int64_t last = size_min(scan->first_unfinished, scan->block_count - 1);
    while (last >= 0 && !scan->blocks[last].item_end)
        last--;
    run->reached_limit = scan->first_unfinished == scan->block_count;
    if (last < 0)
        return;
    run->at = scan->blocks[last].item_end;
    run->count = scan->blocks[last].elements_before / scan->item_size;
    int64_t entries = run->count;
    for (struct column *level = run->items; level != numbers; level = level->items) {
        level->length += entries;
        entries *= level->extent;
    }
    numbers->length += entries;
    numbers->values.size += (size_t)entries * dtype_size(scan->type.dtype);
}

bool json_run_scan_dense(struct json_run *run, const struct json_text *text, struct error *err)
{
    struct run_scan scan = {.top_level = run->top_level};
    struct column *numbers = describe_items(&scan, run->items);
    const char *start = numbers ? skip_to_number(&scan, run->at, scan.rank) : NULL;
    if (!start || start >= run->limit || !json_is_separator(start[-1]))
        return true;
    struct budget *budget = numbers->values.budget;
    size_t blocks_max = (size_t)size_divide_up(run->limit - start, JSON_BLOCK_SIZE);
    scan.blocks = budget_alloc(budget, blocks_max * sizeof *scan.blocks, err);
    if (!scan.blocks)
        return false;
    cut_blocks(&scan, start, run->limit, text->end);
    blocks_run(scan.block_count, run->threads, count_block, &scan);
    int64_t total = 0;
    for (int64_t i = 0; i < scan.block_count; i++) {
        scan.blocks[i].first = total;
        total += scan.blocks[i].count;
    }
    bool ok = buffer_reserve(&numbers->values, (size_t)total * dtype_size(scan.type.dtype), err);
    if (ok) {
        scan.elements = numbers->values.bytes + numbers->values.size;
        scan.first_unfinished = blocks_run(scan.block_count, run->threads, scan_block, &scan);
        keep_items(run, &scan, numbers);
    }
    budget_free(budget, scan.blocks);
    return ok;
}
