/* The JSON text of a ragged tensor.
 *
 * A step writes one entry of any axis, in the order of the text: a value, a null, or the start of a
 * list, and then what stands before the next entry. The offsets tell which entry any step is at, so
 * blocks of equally many steps are encoded apart, however long or empty the lists are. */
#include "base/sizes.h"
#include "io/blocks.h"
#include "io/json/element.h"
#include "io/json/encoder.h"

enum { BLOCK_STEPS = 16 << 10 };

struct ragged_encoder {
    const struct nesting *nesting;
    enum dtype dtype;
    const char *elements;
    bool strict, lines;
    int64_t steps;
};

/* An entry of `axis`, and on each axis before it the entry that holds it. */
struct ragged_cursor {
    int axis;
    int64_t entry[RANK_MAX], end[RANK_MAX]; /* `end` is that of the entry's list */
};

/* The steps for the first `count` entries of an axis, and all that they hold. */
static int64_t steps_for(const struct nesting *nesting, int axis, int64_t count)
{
    int64_t steps = count;
    while (++axis < nesting->rank) {
        count = nesting_start(&nesting->axes[axis], count);
        steps += count;
    }
    return steps;
}

static void seek(struct ragged_cursor *cursor, const struct nesting *nesting, int64_t step)
{
    int64_t low = 0, high = nesting->axes[0].count;
    for (int axis = 0;; axis++) {
        cursor->end[axis] = high;
        while (high - low > 1) {
            int64_t middle = low + (high - low) / 2;
            if (steps_for(nesting, axis, middle) <= step)
                low = middle;
            else
                high = middle;
        }
        cursor->axis = axis;
        cursor->entry[axis] = low;
        if (steps_for(nesting, axis, low) == step)
            return;
        step -= low + 1;
        high = nesting_start(&nesting->axes[axis + 1], low + 1);
        low = nesting_start(&nesting->axes[axis + 1], low);
    }
}

/* Moves past an entry that is written whole, and closes the lists that end with it. */
static char *leave_entry(char *at, struct ragged_cursor *cursor, bool lines)
{
    int axis = cursor->axis;
    for (; ++cursor->entry[axis] == cursor->end[axis] && axis > 0; axis--)
        *at++ = ']';
    cursor->axis = axis;
    if (axis == 0 && lines)
        *at++ = '\n';
    else if (cursor->entry[axis] < cursor->end[axis])
        *at++ = ',';
    return at;
}

static char *encode_step(char *at, const struct ragged_encoder *encoder,
                         struct ragged_cursor *cursor)
{
    int axis = cursor->axis;
    const struct nesting_axis *here = &encoder->nesting->axes[axis];
    int64_t entry = cursor->entry[axis];
    if (here->present && !here->present[entry]) {
        at = stpcpy(at, "null");
    } else if (axis == encoder->nesting->rank - 1) {
        const char *element = encoder->elements + entry * dtype_size(encoder->dtype);
        at = json_element_write(at, encoder->dtype, element, encoder->strict);
    } else {
        *at++ = '[';
        cursor->entry[axis + 1] = nesting_start(here + 1, entry);
        cursor->end[axis + 1] = nesting_start(here + 1, entry + 1);
        if (cursor->entry[axis + 1] < cursor->end[axis + 1]) {
            cursor->axis++;
            return at;
        }
        *at++ = ']';
    }
    return leave_entry(at, cursor, encoder->lines);
}

static size_t encode_block(const void *context, int64_t number, char *bytes)
{
    const struct ragged_encoder encoder = *(const struct ragged_encoder *)context;
    int64_t first = number * BLOCK_STEPS;
    struct ragged_cursor cursor = {0};
    seek(&cursor, encoder.nesting, first);
    char *at = bytes;
    for (int64_t left = size_min(BLOCK_STEPS, encoder.steps - first); left > 0; left--)
        at = encode_step(at, &encoder, &cursor);
    return (size_t)(at - bytes);
}

bool json_write_ragged(struct output *output, const struct result *ragged, enum json_layout layout,
                       const struct writing *writing, struct error *err)
{
    struct ragged_encoder encoder = {
        .nesting = ragged->nesting,
        .dtype = ragged->dtype,
        .elements = ragged->elements,
        .strict = writing->strict_json,
        .lines = layout == JSON_LINES,
        .steps = steps_for(ragged->nesting, 0, ragged->nesting->axes[0].count),
    };
    /* A block closes only the lists that it opens, and those that it begins in. */
    size_t step_room = json_element_room(encoder.dtype) + strlen(",");
    struct block_text text = {
        .count = size_divide_up(encoder.steps, BLOCK_STEPS),
        .room = (size_t)size_min(BLOCK_STEPS, encoder.steps) * step_room + RANK_MAX,
        .encode = encode_block,
        .context = &encoder,
    };
    return output_print(output, encoder.lines ? "" : "[", err) &&
           blocks_write(output, &text, writing->threads, err) &&
           output_print(output, encoder.lines ? "" : "]", err);
}
