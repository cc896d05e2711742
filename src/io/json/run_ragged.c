/* Long runs of numbers and null in arrays of any length, scanned on all threads.
 *
 * The text is cut into blocks, each beginning with a value. A first pass counts the numbers, nulls
 * and brackets of each, which tells every block how deep it begins and where its numbers go. The
 * second pass stores them, and leaves a mark for each null and each end of an array. One thread
 * then adds the marks to the columns. */
#include "base/sizes.h"
#include "io/blocks.h"
#include "io/json/run.h"

struct mark {
    uint64_t numbers : 56; /* before it, from the start of the run */
    uint64_t depth : 7;    /* of the null or the array; 0 for an item */
    uint64_t is_null : 1;
};

/* Of a block, or of all the text up to some place. */
struct ragged_tally {
    int64_t numbers, marks, depth;
};

struct ragged_block {
    const char *start, *end;
    struct ragged_tally own, before;

    /* The end of the last whole item, or NULL, and what there is up to there. */
    const char *item_end;
    struct ragged_tally whole;
};

struct ragged_scan {
    int rank;                            /* of an item */
    struct column *levels[RANK_MAX + 1]; /* by depth; the last is for the numbers */
    bool top_level;
    struct mark *marks;
    struct ragged_block *blocks;
    int64_t block_count;
};

/* A constant `size` is what lets the compiler vectorise the loop. */
SCALAR_INLINE void count_bytes(const char *at, int size, struct ragged_tally *tally)
{
    uint8_t words = 0, nulls = 0, opened = 0, closed = 0;
    for (int i = 0; i < size; i++) {
        bool starts = json_starts_word(at + i);
        words += starts;
        nulls += starts & (at[i] == 'n');
        opened += at[i] == '[';
        closed += at[i] == ']';
    }
    tally->numbers += words - nulls;
    tally->marks += nulls + closed;
    tally->depth += opened - closed;
}

static bool count_block(void *context, int64_t number)
{
    struct ragged_block *block = &((struct ragged_scan *)context)->blocks[number];
    struct ragged_tally tally = {0};
    const char *at = block->start;
    for (; block->end - at >= JSON_LANES; at += JSON_LANES)
        count_bytes(at, JSON_LANES, &tally);
    count_bytes(at, (int)(block->end - at), &tally);
    block->own = tally;
    return true;
}

/* Moves from the end of a value to the start of the next, or returns NULL. */
SCALAR_INLINE const char *leave_value(const char *at, struct ragged_tally *now, struct mark *marks,
                                      struct ragged_block *block, bool top_level)
{
    for (; now->depth > 0; at++) {
        at = json_skip_blanks(at);
        if (*at != ']')
            return *at == ',' ? json_skip_blanks(at + 1) : NULL;
        marks[now->marks++] = (struct mark){now->numbers, --now->depth, false};
    }
    block->item_end = at;
    block->whole = *now;
    at = json_skip_blanks(at);
    return top_level ? at : *at == ',' ? json_skip_blanks(at + 1) : NULL;
}

/* Takes a number, and in a tight loop those that follow it directly after commas. */
SCALAR_INLINE const char *read_numbers(const char *at, const char *end,
                                       const struct json_type *type, char *elements, int64_t size,
                                       struct ragged_tally *now)
{
    for (;; at++) {
        at = json_scalar_read(at, type, elements + now->numbers++ * size);
        if (!at || *at != ',' || now->depth == 0 || at + 1 >= end ||
            !(decimal_is_digit(at[1]) | (at[1] == '-')))
            return at;
    }
}

/* Returns whether the whole block was as expected. */
static bool scan_block(void *context, int64_t number)
{
    /* Local copies, which the stores of elements cannot alias. */
    const struct ragged_scan *scan = context;
    const struct column *numbers = scan->levels[scan->rank];
    const struct json_type type = numbers->type;
    const int64_t rank = scan->rank, size = (int64_t)dtype_size(type.dtype);
    const bool top_level = scan->top_level, takes_numbers = numbers->kind == COLUMN_NUMBERS;
    char *elements = numbers->values.bytes + numbers->values.size;
    struct mark *marks = scan->marks;
    struct ragged_block block = scan->blocks[number];
    struct ragged_tally now = block.before;

    const char *at = now.depth >= 0 && now.depth <= rank ? block.start : NULL;
    while (at && at < block.end) {
        if (*at == '[' && now.depth < rank) {
            now.depth++;
            at = json_skip_blanks(at + 1);
            if (*at != ']')
                continue;
        } else if (*at == 'n') {
            marks[now.marks] = (struct mark){now.numbers, now.depth, true};
            now.marks++;
            at = json_scan_null(at);
        } else if (now.depth == rank && takes_numbers) {
            at = read_numbers(at, block.end, &type, elements, size, &now);
        } else {
            break;
        }
        at = at ? leave_value(at, &now, marks, &block, top_level) : NULL;
    }
    scan->blocks[number] = block;
    return at == block.end;
}

/* Finds the column of each depth. False if the items are more than arrays of numbers. */
static bool describe_items(struct ragged_scan *scan, struct column *column)
{
    for (; column->kind == COLUMN_LISTS && scan->rank < RANK_MAX; column = column->items)
        scan->levels[scan->rank++] = column;
    scan->levels[scan->rank] = column;
    return column->kind == COLUMN_EMPTY ||
           (column->kind == COLUMN_NUMBERS && !column_is_unsettled(column));
}

/* Where the next item begins, or NULL if it is not plainly set off from the last. */
static const char *skip_to_item(const struct json_run *run)
{
    const char *at = json_skip_blanks(run->at);
    if (!run->top_level)
        at = *at == ',' ? json_skip_blanks(at + 1) : NULL;
    return at && json_is_separator(at[-1]) ? at : NULL;
}

static void cut_blocks(struct ragged_scan *scan, const char *at, const char *limit,
                       const char *text_end)
{
    while (at < limit) {
        const char *end = at + size_min(JSON_BLOCK_SIZE, limit - at);
        while (end < text_end && *end != '[' && !json_starts_word(end))
            end++;
        scan->blocks[scan->block_count++] = (struct ragged_block){.start = at, .end = end};
        at = end;
    }
}

static struct ragged_tally add_up(struct ragged_scan *scan)
{
    struct ragged_tally total = {0};
    for (int64_t i = 0; i < scan->block_count; i++) {
        struct ragged_block *block = &scan->blocks[i];
        block->before = total;
        total.numbers += block->own.numbers;
        total.marks += block->own.marks;
        total.depth += block->own.depth;
    }
    return total;
}

/* Adds to the columns what the marks say, up to the end of an item. */
static bool keep_items(struct json_run *run, const struct ragged_scan *scan,
                       struct ragged_tally whole, struct error *err)
{
    struct column *numbers = scan->levels[scan->rank];
    int64_t entries[RANK_MAX + 1] = {0}; /* so far, in the array that is open at each depth */
    int64_t kept = 0;
    for (int64_t i = 0;; i++) {
        int64_t more = (i < whole.marks ? (int64_t)scan->marks[i].numbers : whole.numbers) - kept;
        kept += more;
        numbers->length += more;
        entries[scan->rank] += more;
        if (i == whole.marks)
            break;
        struct mark mark = scan->marks[i];
        struct column *level = scan->levels[mark.depth];
        if (mark.is_null ? !column_add_missing(level, 1, err)
                         : !column_add_list(level, entries[mark.depth + 1], err))
            return false;
        entries[mark.depth]++;
        if (!mark.is_null)
            entries[mark.depth + 1] = 0;
    }
    numbers->values.size += (size_t)kept * dtype_size(numbers->type.dtype);
    run->count = entries[0];
    return true;
}

static bool scan_blocks(struct json_run *run, struct ragged_scan *scan, struct error *err)
{
    int64_t first_unfinished = blocks_run(scan->block_count, run->threads, scan_block, scan);
    int64_t last = size_min(first_unfinished, scan->block_count - 1);
    while (last >= 0 && !scan->blocks[last].item_end)
        last--;
    run->reached_limit = first_unfinished == scan->block_count;
    if (last < 0)
        return true;
    run->at = scan->blocks[last].item_end;
    return keep_items(run, scan, scan->blocks[last].whole, err);
}

bool json_run_scan_ragged(struct json_run *run, const struct json_text *text, struct error *err)
{
    struct ragged_scan scan = {.top_level = run->top_level};
    const char *start = describe_items(&scan, run->items) ? skip_to_item(run) : NULL;
    if (!start || start >= run->limit)
        return true;
    struct column *numbers = scan.levels[scan.rank];
    struct budget *budget = numbers->values.budget;
    size_t blocks_max = (size_t)size_divide_up(run->limit - start, JSON_BLOCK_SIZE);
    scan.blocks = budget_alloc(budget, blocks_max * sizeof *scan.blocks, err);
    if (!scan.blocks)
        return false;
    cut_blocks(&scan, start, run->limit, text->end);
    blocks_run(scan.block_count, run->threads, count_block, &scan);
    struct ragged_tally total = add_up(&scan);
    /* A mapped file may change between the passes, and a block then have more than was counted. */
    total.numbers += JSON_BLOCK_SIZE;
    total.marks += JSON_BLOCK_SIZE;
    size_t size = (size_t)total.numbers * dtype_size(numbers->type.dtype);
    scan.marks = budget_alloc(budget, (size_t)total.marks * sizeof *scan.marks, err);
    bool ok =
        scan.marks && buffer_reserve(&numbers->values, size, err) && scan_blocks(run, &scan, err);
    budget_free(budget, scan.marks);
    budget_free(budget, scan.blocks);
    return ok;
}
