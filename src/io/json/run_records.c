/* Long runs of objects, scanned on all threads.
 *
 * The text is cut where it looks as it did between the last two items. Each block is read into a
 * replica of the columns, and counts only if the block before it has ended just there. */
#include "base/sizes.h"
#include "io/blocks.h"
#include "io/json/replica.h"
#include "io/json/run.h"

enum {
    BLOCKS_PER_THREAD = 16,             /* in one round */
    REPLICA_SIZE = 8 * JSON_BLOCK_SIZE, /* about the most that the values of a block take */
    BUDGET_SHARE = 4,                   /* of what is left, for all replicas */
    COLUMNS_MAX = 1 << 15               /* in all replicas */
};

struct record_block {
    struct replica *replica;
    const char *start, *end; /* it has the items that begin between these */
    const char *item_end;    /* of the last of them that was plain, or NULL */
    int64_t count;
};

struct record_scan {
    bool top_level;
    const char *seam; /* from the end of an item to the end of the next one's first key */
    size_t seam_size, gap;
    struct record_block *blocks;
    int64_t capacity;
};

/* From the end of an item to the next, or NULL. */
static const char *skip_to_item(bool top_level, const char *at)
{
    at = json_skip_blanks(at);
    return top_level ? at : *at == ',' ? json_skip_blanks(at + 1) : NULL;
}

/* Reads up to `most` items. Returns where the next begins, or NULL if one was not plain. */
static const char *read_items(const struct record_scan *scan, struct record_block *block,
                              int64_t most)
{
    const char *at = block->start, *item_end = NULL;
    int64_t count = 0;
    replica_empty(block->replica);
    for (; at && at < block->end && count < most; count++) {
        if (!(at = replica_read(block->replica, at)))
            break;
        item_end = at;
        at = skip_to_item(scan->top_level, at);
    }
    block->count = count;
    block->item_end = item_end;
    return at;
}

static bool scan_block(void *context, int64_t number)
{
    const struct record_scan *scan = context;
    struct record_block *block = &scan->blocks[number];
    const char *next = read_items(scan, block, INT64_MAX);
    int64_t count = block->count;
    /* The replica has a part of the item that stopped it. This time only memory could be short. */
    if (!next && count > 0 && !read_items(scan, block, count) && block->count < count)
        block->count = 0;
    return next == block->end;
}

static int64_t cut_blocks(struct record_scan *scan, const char *at, const char *limit)
{
    int64_t count = 0;
    for (; count < scan->capacity && at < limit; at = scan->blocks[count++].end) {
        const char *from = at + size_min(JSON_BLOCK_SIZE, limit - at);
        const char *seam = memmem(from, (size_t)size_min(JSON_BLOCK_SIZE, limit - from), scan->seam,
                                  scan->seam_size);
        scan->blocks[count].start = at;
        scan->blocks[count].end = seam ? seam + scan->gap : from;
    }
    return count;
}

/* Each round keeps the items before the first thing that was not as expected. */
static bool scan_rounds(struct json_run *run, struct record_scan *scan, struct error *err)
{
    for (const char *at; (at = skip_to_item(run->top_level, run->at)) && at < run->limit;) {
        int64_t count = cut_blocks(scan, at, run->limit);
        int64_t stopped = blocks_run(count, run->threads, scan_block, scan);
        for (int64_t i = 0; i < count && i <= stopped; i++) {
            const struct record_block *block = &scan->blocks[i];
            if (block->count == 0)
                return true;
            if (!replica_hand_over(block->replica, err))
                return false;
            run->count += block->count;
            run->at = block->item_end;
        }
        /* After a false cut, fewer blocks waste less. */
        scan->capacity = size_min(scan->capacity, stopped < count ? stopped + 1 : INT64_MAX);
    }
    run->reached_limit = true;
    return true;
}

bool json_run_scan_records(struct json_run *run, struct error *err)
{
    const char *start = skip_to_item(run->top_level, run->at);
    if (!start || *start != '{' || *json_skip_blanks(start + 1) != '"')
        return true;
    struct arena scratch = {.budget = run->items->values.budget};
    struct record_scan scan = {run->top_level, run->at - 1};
    scan.seam_size = (size_t)(json_find_closing_quote(json_skip_blanks(start + 1)) - scan.seam);
    scan.gap = (size_t)(start - scan.seam);
    int64_t affordable = (int64_t)(budget_left(scratch.budget) / BUDGET_SHARE / REPLICA_SIZE);
    int64_t most = size_min(size_divide_up(size_max(run->limit - start, 1), JSON_BLOCK_SIZE),
                            size_min((int64_t)run->threads * BLOCKS_PER_THREAD, affordable));
    int64_t allowed = COLUMNS_MAX;
    scan.blocks = arena_alloc(&scratch, (size_t)most, sizeof *scan.blocks, err);
    while (scan.blocks && scan.capacity < most &&
           (scan.blocks[scan.capacity].replica = replica_create(run->items, &allowed, &scratch)))
        scan.capacity++;
    bool ok = scan.blocks && (scan.capacity == 0 || scan_rounds(run, &scan, err));
    arena_release(&scratch);
    return ok;
}
