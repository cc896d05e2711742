/* The structure is put together on the spot, and the values as a concatenation. */
#include "value/nested.h"

#include "base/sizes.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/record.h"
#include "value/tables.h"

/* An axis so far. `ends` has one for each entry of the axis before. */
struct pile {
    int64_t count, list_count;
    int64_t *ends;
    int64_t *missing; /* the numbers of those entries */
    size_t missing_count;
};

/* The values of a tensor, after the literals up to number `literal_end`. */
struct part {
    int64_t literal_end;
    struct node *values;
};

struct builder {
    struct context *cx;
    struct arena scratch;
    int rank;
    struct pile piles[RANK_MAX];
    struct list literals; /* with false in the place of each missing value */
    struct part *parts;
    size_t part_count;
    bool has_numbers, varies;
};

static bool add_entries(struct builder *b, int axis, int64_t count)
{
    return !__builtin_add_overflow(b->piles[axis].count, count, &b->piles[axis].count) ||
           error_set(b->cx->err, "the items together are too large: the limit is 2^63 bytes");
}

static bool note_missing(struct builder *b, int axis, int64_t entry)
{
    struct pile *pile = &b->piles[axis];
    pile->missing =
        arena_grow(&b->scratch, pile->missing, pile->missing_count, sizeof entry, b->cx->err);
    if (pile->missing)
        pile->missing[pile->missing_count++] = entry;
    return pile->missing != NULL;
}

static bool end_list(struct builder *b, int axis, int64_t end)
{
    struct pile *pile = &b->piles[axis];
    pile->ends =
        arena_grow(&b->scratch, pile->ends, (size_t)pile->list_count, sizeof end, b->cx->err);
    if (pile->ends)
        pile->ends[pile->list_count++] = end;
    return pile->ends != NULL;
}

static bool add_literal(struct builder *b, struct value number)
{
    struct list *list = &b->literals;
    list->items =
        arena_grow(&b->scratch, list->items, (size_t)list->count, sizeof number, b->cx->err);
    if (list->items)
        list->items[list->count++] = number;
    return list->items != NULL;
}

static bool add_part(struct builder *b, struct node *values)
{
    b->parts = values
                   ? arena_grow(&b->scratch, b->parts, b->part_count, sizeof *b->parts, b->cx->err)
                   : NULL;
    if (b->parts)
        b->parts[b->part_count++] = (struct part){b->literals.count, values};
    return b->parts != NULL;
}

static bool refuse_depth(struct builder *b)
{
    error_set(b->cx->err,
              "the items have their values at different depths, so they make no tensor");
    return error_hint(b->cx->err, "take them one at a time, as in [sum(c) for c in items]");
}

/* Adds the rows of an array as entries of an axis. */
static bool add_array(struct builder *b, struct value array, int axis)
{
    struct ragged r;
    if (!ragged_of(b->cx, array, &r))
        return false;
    if (axis + r.rank != b->rank)
        return refuse_depth(b);
    for (int i = 0; i < r.rank; i++) {
        const struct level *level = &r.levels[i];
        const bool *present = level->present ? vector_force(b->cx, level->present) : NULL;
        int64_t before = b->piles[axis + i].count;
        b->varies |= level->length == LENGTH_VARIES;
        if ((level->present && !present) || !add_entries(b, axis + i, level->count))
            return false;
        for (int64_t list = 1; i > 0 && list <= ragged_lists(&r, i); list++)
            if (!end_list(b, axis + i,
                          before + (level->offsets ? offsets_array(level->offsets)[list]
                                                   : list * level->length)))
                return false;
        for (int64_t entry = 0; present && entry < level->count; entry++)
            if (!present[entry] && !note_missing(b, axis + i, before + entry))
                return false;
    }
    return add_part(b, r.values);
}

static bool add_item(struct builder *b, struct value item, int axis);

static bool add_rows(struct builder *b, struct value rows, int axis)
{
    if (value_is_table(rows) && !convert_to_array(b->cx, &rows))
        return false;
    if (rows.kind == VALUE_TENSOR || rows.kind == VALUE_RAGGED)
        return add_array(b, rows, axis);
    if (rows.kind != VALUE_LIST)
        return value_is_number(rows) ? refuse_depth(b) : value_refuse(b->cx, rows, "a tensor");
    if (rows.list->is_several)
        return convert_to_tensor(b->cx, rows) != NULL;
    for (int64_t i = 0; i < rows.list->count; i++) {
        struct value item;
        if (!list_item(b->cx, rows.list, i, &item) || !add_item(b, item, axis))
            return false;
    }
    return true;
}

static bool add_item(struct builder *b, struct value item, int axis)
{
    bool missing = item.kind == VALUE_NONE;
    int64_t entry = b->piles[axis].count;
    if (!graph_spend(b->cx->graph, 1) || !add_entries(b, axis, 1) ||
        (missing && !note_missing(b, axis, entry)))
        return false;
    if (axis + 1 < b->rank && item.kind == VALUE_TENSOR && item.node->shape->rank == 0)
        return refuse_depth(b);
    if (axis + 1 < b->rank)
        return (missing || add_rows(b, item, axis + 1)) &&
               end_list(b, axis + 1, b->piles[axis + 1].count);
    b->has_numbers |= value_is_number(item);
    if (missing || value_is_number(item))
        return add_literal(b, missing ? value_bool(false) : item);
    return add_part(b, vector_flat(b->cx->graph, convert_to_tensor(b->cx, item)));
}

static struct node *join_values(struct builder *b)
{
    struct graph *g = b->cx->graph;
    struct node *literals =
        b->literals.count == 0
            ? graph_broadcast(g, graph_number(g, DTYPE_BOOL, 0), &(struct shape){.rank = 1})
            : convert_to_tensor(b->cx, (struct value){VALUE_LIST, .list = &b->literals});
    struct node **nodes =
        arena_alloc(&b->scratch, 2 * b->part_count + 1, sizeof *nodes, b->cx->err);
    if (!literals || !nodes)
        return NULL;
    enum dtype dtype = b->has_numbers || b->part_count > 0 ? literals->dtype : DTYPE_F64;
    for (size_t i = 0; i < b->part_count; i++)
        dtype = dtype_promote(dtype, b->parts[i].values->dtype);
    literals = graph_cast(g, literals, dtype);
    for (size_t i = 0; i <= b->part_count; i++) {
        int64_t first = i > 0 ? b->parts[i - 1].literal_end : 0;
        int64_t end = i < b->part_count ? b->parts[i].literal_end : b->literals.count;
        nodes[2 * i] = vector_slice(g, literals, first, end - first);
        if (i < b->part_count)
            nodes[2 * i + 1] = graph_cast(g, b->parts[i].values, dtype);
    }
    return graph_concat(g, nodes, 2 * b->part_count + 1, 0);
}

static bool is_rectangular(const struct builder *b)
{
    for (int axis = 1; axis < b->rank; axis++) {
        const struct pile *pile = &b->piles[axis];
        if (pile[-1].missing)
            return false;
        for (int64_t i = 1; i < pile->list_count; i++)
            if (pile->ends[i] - pile->ends[i - 1] != pile->ends[0])
                return false;
    }
    return !b->varies;
}

static struct node *presence_of(struct context *cx, const struct pile *pile)
{
    bool *present = arena_alloc(cx->arena, (size_t)pile->count, sizeof *present, cx->err);
    if (!present)
        return NULL;
    memset(present, true, (size_t)pile->count);
    for (size_t i = 0; i < pile->missing_count; i++)
        present[pile->missing[i]] = false;
    return vector_in_memory(cx->graph, DTYPE_BOOL, pile->count, present);
}

static bool finish(struct builder *b, struct value *value)
{
    struct context *cx = b->cx;
    struct ragged r = {b->rank, .values = join_values(b)};
    bool rectangular = is_rectangular(b);
    for (int axis = 0; axis < r.rank && r.values; axis++) {
        const struct pile *pile = &b->piles[axis];
        struct level *level = &r.levels[axis];
        int64_t *offsets;
        *level = (struct level){pile->count, .length = pile->count / size_max(pile->list_count, 1)};
        if (axis > 0 && !rectangular) {
            level->length = LENGTH_VARIES;
            if (!(level->offsets = offsets_create(cx, pile->list_count, &offsets)))
                return false;
            for (int64_t i = 0; i < pile->list_count; i++)
                offsets[i + 1] = pile->ends[i];
        }
        if (pile->missing && !(level->present = presence_of(cx, pile)))
            return false;
    }
    return r.values && ragged_value(cx, &r, value);
}

/* Consecutive pieces of axis 0 are their base, with offsets. */
static bool of_pieces(struct context *cx, const struct list *list, struct value *value)
{
    const struct pieces *pieces = &list->pieces;
    struct ragged r;
    int64_t *array;
    struct node *offsets = offsets_create(cx, list->count, &array);
    for (int64_t i = 1; offsets && i <= list->count; i++)
        array[i] = pieces_start(pieces, i);
    return ragged_of(cx, (struct value){VALUE_TENSOR, .node = pieces->base}, &r) &&
           ragged_group_rows(cx, &r, offsets) && ragged_value(cx, &r, value);
}

bool ragged_of_list(struct context *cx, const struct list *list, struct value *value)
{
    if (!list->items && !list->pieces.bounds && list->pieces.axis == 0)
        return of_pieces(cx, list, value);
    if (!tables_align_items(cx, &list))
        return false;
    struct value rows = {VALUE_LIST, .list = list};
    struct builder b = {cx, {.budget = cx->arena->budget}, .rank = ragged_rank_of(rows)};
    bool built = check_rank(cx, b.rank) && add_rows(&b, rows, 0) && finish(&b, value);
    arena_release(&b.scratch);
    return built;
}

bool ragged_concat(struct context *cx, const struct list *list, struct value *value)
{
    if (!graph_spend(cx->graph, (size_t)list->weight) || !tables_align_items(cx, &list))
        return false;
    struct builder b = {cx,
                        {.budget = cx->arena->budget},
                        .rank = ragged_rank_of((struct value){VALUE_LIST, .list = list}) - 1};
    bool built = check_rank(cx, b.rank);
    for (int64_t i = 0; built && i < list->count; i++) {
        struct value rows;
        built = list_item(cx, list, i, &rows) && add_rows(&b, rows, 0);
    }
    built = built && finish(&b, value);
    arena_release(&b.scratch);
    return built;
}
