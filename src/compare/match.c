/* The walk over both sides. Formats keep the same value in different ways, and it bridges those: a
 * list meets the arr_N of an archive or the rows of a tensor, and a table meets a matrix. */
#include "compare/match.h"

#include <inttypes.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "compare/untyped.h"
#include "tensor/item_key.h"
#include "value/convert.h"
#include "value/nested.h"
#include "value/record.h"
#include "value/tables.h"
#include "value/text_tensor.h"

static bool walk(struct matcher *m, struct key key, const struct value *const given[SIDES],
                 bool is_top);

static struct finding *add_finding(struct matcher *m, const struct key *key)
{
    struct context *cx = m->cx;
    m->findings = arena_grow(cx->arena, m->findings, m->count, sizeof(struct finding *), cx->err);
    struct finding *finding = arena_alloc(cx->arena, 1, sizeof *finding, cx->err);
    if (!m->findings || !finding) {
        m->count = m->findings ? m->count : 0;
        return NULL;
    }
    finding->name = key->name;
    finding->has_own_tolerance = key->tolerance != NULL;
    return m->findings[m->count++] = finding;
}

static bool note_error(struct context *cx, struct finding *finding)
{
    const struct error *cause = cx->err;
    return finding_describe(cx, finding, OUTCOME_ERROR, "%s", cause->message) &&
           (finding->hint = arena_copy(cx->arena, cause->hint, strlen(cause->hint), cx->err));
}

bool match_error(struct matcher *m, struct key key)
{
    struct finding *finding = add_finding(m, &key);
    return finding && note_error(m->cx, finding);
}

bool match_lone(struct matcher *m, struct key key, enum side side)
{
    struct finding *finding = add_finding(m, &key);
    return finding && finding_describe(m->cx, finding, OUTCOME_UNMATCHED, "%s",
                                       side == ACTUAL ? "only in the actual, not in the golden"
                                                      : "only in the golden, not in the actual");
}

bool match_all_equal(const struct matcher *m)
{
    for (size_t i = 0; i < m->count; i++)
        if (m->findings[i]->outcome != OUTCOME_EQUAL)
            return false;
    return true;
}

static bool descend(struct matcher *m, struct key key, const char *field, int64_t item,
                    const struct value *const sides[SIDES])
{
    if (!graph_spend(m->cx->graph, 1) ||
        !(key.name = key_name_below(m->cx->arena, &key, field, item, m->cx->err)))
        return false;
    selection_apply(&m->selection, &key);
    return key.excluded || walk(m, key, sides, false);
}

static bool walk_lists(struct matcher *m, struct key key, const struct value *const sides[SIDES])
{
    int64_t counts[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        counts[side] = sides[side] ? sides[side]->list->count : 0;
    for (int64_t i = 0; i < size_max(counts[ACTUAL], counts[EXPECTED]); i++) {
        struct value items[SIDES];
        const struct value *present[SIDES] = {0};
        for (enum side side = 0; side < SIDES; side++) {
            if (i >= counts[side])
                continue;
            present[side] = &items[side];
            if (!list_item(m->cx, sides[side]->list, i, &items[side]))
                return false;
        }
        if (!descend(m, key, NULL, i, present))
            return false;
    }
    return true;
}

static bool strip_prefixes(struct matcher *m, struct value *value)
{
    const struct record *from = value->record;
    struct record *to = record_create(m->cx, from->count, value);
    for (size_t i = 0; to && i < from->count; i++) {
        const char *key = selection_strip(&m->selection, from->fields[i].key);
        if (record_find(to, key))
            return error_set(m->cx->err, "--strip-prefix gives two keys the name '%s'", key);
        if (!record_add(m->cx, to, key, from->fields[i].value))
            return false;
    }
    return to != NULL;
}

static bool walk_records(struct matcher *m, struct key key, const struct value *const sides[SIDES])
{
    for (enum side side = 0; side < SIDES; side++) {
        const struct value *other = sides[EXPECTED - side];
        for (size_t i = 0; sides[side] && i < sides[side]->record->count; i++) {
            const struct field *field = &sides[side]->record->fields[i];
            const struct field *twin = other ? record_find(other->record, field->key) : NULL;
            const struct value *values[SIDES] = {[EXPECTED] = twin ? &twin->value : NULL};
            values[side] = &field->value;
            if (!(twin && side == EXPECTED) && !descend(m, key, field->key, 0, values))
                return false;
        }
    }
    return true;
}

static bool list_to_record(struct context *cx, struct value *value)
{
    const struct list *list = value->list;
    struct record *record = record_create(cx, (size_t)list->count, value);
    for (int64_t i = 0; record && i < list->count; i++) {
        const char *key = item_key(cx->arena, (size_t)i, cx->err);
        struct value item;
        if (!key || !list_item(cx, list, i, &item) || !record_add(cx, record, key, item))
            return false;
    }
    return record != NULL;
}

static bool is_array(struct value value)
{
    return value.kind == VALUE_TENSOR || value.kind == VALUE_RAGGED;
}

static bool is_untyped(struct value value)
{
    for (size_t i = 0; value_is_table(value) && i < value.record->count; i++)
        if (is_untyped(value.record->fields[i].value))
            return true;
    return is_array(value) &&
           untyped_is(value.kind == VALUE_RAGGED ? value.ragged->values : value.node);
}

/* Numbers, and lists that are written out in numbers, are one tensor. */
static bool settle_literal(struct context *cx, struct value *value)
{
    bool is_literal = value->kind == VALUE_LIST && value->list->is_plain &&
                      (convert_is_rectangular(value->list) || ragged_is_literal(value->list));
    const struct data *origin = value->origin;
    if ((is_literal || value_is_number(*value)) && !convert_to_array(cx, value))
        return false;
    value->origin = origin;
    return true;
}

/* A binary format stacks a list, and promotes its items. Text keeps each in its own dtype. */
static bool meet_array(struct context *cx, struct value *list, struct value *array)
{
    struct value stacked = *list;
    const struct list *rows = NULL;
    int64_t count = list->list->count, length = -1;
    if (array->kind == VALUE_RAGGED || array->node->shape->rank > 0)
        length = array->kind == VALUE_RAGGED ? array->ragged->levels[0].count
                                             : array->node->shape->extent[0];
    bool by_item = list->list->items && count > 0 && count == length && is_untyped(*array) &&
                   !ragged_is_literal(list->list);
    if (!by_item && convert_to_array(cx, &stacked)) {
        *list = stacked;
        return true;
    }
    if (count != length)
        return true;
    if (!list_from(cx, *array, &rows))
        return false;
    *array = (struct value){VALUE_LIST, .list = rows};
    return true;
}

/* By its number among the flat values. */
static bool string_at(struct context *cx, const struct text_tensor *text, int64_t number,
                      struct value *string)
{
    const struct ragged *r = text->codes.kind == VALUE_RAGGED ? text->codes.ragged : NULL;
    struct node *codes = vector_flat(cx->graph, r ? r->values : text->codes.node);
    return value_tensor(graph_reshape(cx->graph, vector_slice(cx->graph, codes, number, 1),
                                      &(struct shape){0}),
                        string) &&
           text_tensor_wrap(cx, text, *string, string);
}

/* Gives `value` the kind of `other`, or the reverse, if they are two ways to keep one thing. */
static bool bridge(struct context *cx, struct value *value, struct value *other)
{
    if (other->kind == VALUE_RECORD && !record_find(other->record, "arr_0") &&
        !table_of_rows(cx, value))
        return false;
    if (value_is_table(*other) && (value->kind == VALUE_LIST || is_array(*value)))
        return convert_to_array(cx, value) && convert_to_array(cx, other);
    const struct field *first = NULL;
    if (other->kind == VALUE_RECORD) {
        const char *key = item_key(cx->arena, 0, cx->err);
        if (!key)
            return false;
        first = record_find(other->record, key);
    }
    if (is_array(*value) && first && other->record->count == 1)
        *other = first->value;
    if (value->kind != VALUE_LIST)
        return true;
    struct text_tensor text;
    if (other->kind == VALUE_TEXT && text_tensor_suits(*value) &&
        text_tensor_from(cx, *value, &text))
        return text_tensor_wrap(cx, &text, text.codes, value);
    if (other->kind == VALUE_TEXT)
        return text_tensor_expand(cx, other->text, other);
    if (other->kind == VALUE_RECORD && (value->list->count == 0 || first))
        return list_to_record(cx, value);
    return !is_array(*other) || meet_array(cx, value, other);
}

static bool compare_strings(struct context *cx, const char *a, const char *e,
                            struct finding *finding)
{
    return strcmp(a, e) == 0 || finding_describe(cx, finding, OUTCOME_STRUCTURE,
                                                 "it is '%.200s', expected '%.200s'", a, e);
}

static bool describe_texts(struct context *cx, const struct finding *codes,
                           const struct value strings[SIDES], struct finding *finding)
{
    struct position where = finding_position(codes, WORST_MISMATCH);
    return finding_describe(cx, finding, OUTCOME_STRUCTURE,
                            "the text differs in %" PRId64 " of %" PRId64
                            " places, first at %s: '%.200s', expected '%.200s'",
                            codes->figures.counts[COUNT_MISMATCHES], codes->size,
                            position_text(&where).text, strings[ACTUAL].string,
                            strings[EXPECTED].string);
}

/* No tolerance applies to text. */
static bool compare_texts(struct matcher *m, struct value a, struct value e,
                          struct finding *finding)
{
    struct array ranks[SIDES] = {[ACTUAL].value = a, [EXPECTED].value = e};
    struct criteria exactly = {.all_figures = m->criteria.all_figures};
    struct finding codes = {0};
    if (!text_tensor_rank(m->cx, &ranks[ACTUAL].value, &ranks[EXPECTED].value) ||
        !arrays_compare(m->cx, &exactly, ranks, &codes))
        return false;
    if (codes.outcome != OUTCOME_VALUES)
        return codes.outcome == OUTCOME_EQUAL ||
               finding_describe(m->cx, finding, codes.outcome, "%s", codes.problem);
    struct graph *g = m->cx->graph;
    struct node *const *sides = codes.pair.sides;
    int64_t *first = &codes.figures.worst[WORST_MISMATCH].number;
    struct value strings[SIDES];
    return vector_find(
               m->cx, vector_flat(g, graph_binary(g, OP_NOT_EQUAL, sides[ACTUAL], sides[EXPECTED])),
               first) &&
           string_at(m->cx, a.text, *first, &strings[ACTUAL]) &&
           string_at(m->cx, e.text, *first, &strings[EXPECTED]) &&
           describe_texts(m->cx, &codes, strings, finding);
}

/* Python's numbers in a file, such as a checkpoint's step, are settings and no results. */
static bool is_setting(struct value value)
{
    return value.origin && value.origin->is_number;
}

static bool compare_leaves(struct matcher *m, const struct key *key, const struct array *arrays,
                           struct finding *finding)
{
    struct value a = arrays[ACTUAL].value, e = arrays[EXPECTED].value;
    for (enum side side = 0; side < SIDES; side++)
        if (arrays[side].value.kind > VALUE_STRING && arrays[side].value.kind != VALUE_TEXT)
            return value_refuse(m->cx, arrays[side].value, "numbers to compare");
    if (a.kind == VALUE_STRING && e.kind == VALUE_STRING)
        return compare_strings(m->cx, a.string, e.string, finding);
    if (a.kind == VALUE_TEXT && e.kind == VALUE_TEXT)
        return compare_texts(m, a, e, finding);
    if (!is_array(a) || !is_array(e))
        return a.kind == e.kind ||
               finding_describe(m->cx, finding, OUTCOME_STRUCTURE, "it is %s, expected %s",
                                value_kind_name(a), value_kind_name(e));
    struct criteria criteria = m->criteria;
    if (is_setting(a) && is_setting(e))
        criteria.tolerance = (struct tolerance){0};
    if (key->tolerance)
        criteria.tolerance = tolerance_override(criteria.tolerance, &key->tolerance->tolerance);
    return arrays_compare(m->cx, &criteria, arrays, finding);
}

static size_t part_count(struct value value)
{
    return value.kind == VALUE_LIST     ? (size_t)value.list->count
           : value.kind == VALUE_RECORD ? value.record->count
                                        : 0;
}

static bool walk_lone(struct matcher *m, struct key key, struct value value, enum side side)
{
    const struct value *sides[SIDES] = {0};
    sides[side] = &value;
    if (part_count(value) == 0)
        return !key.selected || match_lone(m, key, side);
    return (value.kind == VALUE_LIST ? walk_lists : walk_records)(m, key, sides);
}

static bool walk_both(struct matcher *m, struct key key, struct array arrays[SIDES])
{
    struct value *a = &arrays[ACTUAL].value, *e = &arrays[EXPECTED].value;
    bool bridged = bridge(m->cx, a, e) && bridge(m->cx, e, a);
    if (bridged && a->kind == e->kind && (a->kind == VALUE_LIST || a->kind == VALUE_RECORD))
        return (a->kind == VALUE_LIST ? walk_lists : walk_records)(m, key,
                                                                   (const struct value *[]){a, e});
    if (!key.selected)
        return walk_lone(m, key, *a, ACTUAL) && walk_lone(m, key, *e, EXPECTED);
    struct finding *finding = add_finding(m, &key);
    if (!finding)
        return false;
    m->is_measuring = true;
    bool compared = bridged && compare_leaves(m, &key, arrays, finding);
    m->is_measuring = false;
    return compared || note_error(m->cx, finding);
}

static bool walk(struct matcher *m, struct key key, const struct value *const given[SIDES],
                 bool is_top)
{
    struct array arrays[SIDES] = {0};
    for (enum side side = 0; side < SIDES; side++) {
        struct value *value = &arrays[side].value;
        if (!given[side])
            continue;
        *value = *given[side];
        arrays[side].untyped = is_untyped(*value);
        if (!settle_literal(m->cx, value) ||
            (is_top && value->kind == VALUE_RECORD &&
             selection_has(&m->selection, PATTERN_PREFIX) && !strip_prefixes(m, value)))
            return false;
    }
    if (given[ACTUAL] && given[EXPECTED])
        return walk_both(m, key, arrays);
    enum side side = given[ACTUAL] ? ACTUAL : EXPECTED;
    return walk_lone(m, key, arrays[side].value, side);
}

bool match_values(struct matcher *m, struct key key, const struct value *actual,
                  const struct value *expected)
{
    return walk(m, key, (const struct value *[]){actual, expected}, true);
}
