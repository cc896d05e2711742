/* Choosing an operator's meaning by its operands and by where it stands. */
#include "lang/operators.h"

#include <math.h>
#include <string.h>

#include "library/call/ordering.h"
#include "library/call/tuples.h"
#include "value/alias.h"
#include "value/number.h"
#include "value/text.h"

static struct entry *entry_of(struct machine *m, const struct step *step)
{
    if (!step->function)
        ((struct step *)step)->function = entry_require(m->cx, step->text);
    return (struct entry *)step->function;
}

static bool call_operator(struct machine *m, const struct step *step, struct value a,
                          const struct value *b, struct value *result)
{
    struct entry *entry = entry_of(m, step);
    struct argument arguments[] = {{NULL, a}, {NULL, b ? *b : a}};
    return entry && call_entry(m->cx, entry, arguments, b ? 2 : 1, false, result);
}

static bool varies_by_piece(const struct step *step, const struct value *x)
{
    return step->role == LOGIC_CONDITION && x->kind == VALUE_TENSOR && x->node->placeholder &&
           x->node->shape->rank == 0;
}

/* Whether `and`, `or` or `not` takes this operand as one truth, and not element by element. */
static bool takes_truth(const struct machine *m, const struct step *step, const struct value *x)
{
    bool has_many = x->kind == VALUE_RAGGED || (x->kind == VALUE_TENSOR && x->node->count != 1) ||
                    (x->kind == VALUE_RECORD && !machine_is_python(m));
    if (step->role == LOGIC_VALUE)
        return machine_is_python(m) || x->kind == VALUE_STRING;
    return step->role == LOGIC_CHECK ? !has_many : !varies_by_piece(step, x);
}

bool operate_decides(struct machine *m, const struct step *step, const struct value *left,
                     bool *decides)
{
    bool truth;
    *decides = false;

    /* The right operand is then evaluated for pieces that the loop would spare it. */
    if (varies_by_piece(step, left))
        m->cx->graph->asked_for = left->node->placeholder;
    if (!takes_truth(m, step, left))
        return true;
    if (!read_condition(m->cx, *left, &truth))
        return false;
    *decides = truth == (step->operation->kind == OPERATOR_OR);
    return true;
}

static bool operate_logic(struct machine *m, const struct step *step, const struct value *a,
                          const struct value *b, struct value *result)
{
    bool is_and = step->operation->kind == OPERATOR_AND;
    struct argument choice[] = {{NULL, *a},
                                {NULL, is_and ? *b : value_bool(true)},
                                {NULL, is_and ? value_bool(false) : *b}};
    if (varies_by_piece(step, a))
        return call_function(m->cx, "where", choice, 3, result);
    if (!takes_truth(m, step, a))
        return call_operator(m, step, *a, b, result);
    *result = *b;
    return true;
}

/* In a program that imports numpy, a bare bool counts as an integer. */
static struct value as_integer(const struct machine *m, struct value x)
{
    if (x.kind == VALUE_BOOL && machine_is_script(m))
        x.kind = VALUE_INTEGER;
    return x;
}

/* Beside a tensor, NumPy takes a list for one. */
static bool is_lone_list(struct value a, struct value b)
{
    return (a.kind == VALUE_LIST && (b.kind == VALUE_LIST || value_is_number(b))) ||
           (b.kind == VALUE_LIST && value_is_number(a));
}

static bool refuse_list(struct context *cx, const struct step *step)
{
    error_set(cx->err, "in Python, %s is not defined for a list in this way",
              step->operation->symbol);
    return error_hint(cx->err, "for elementwise work, write np.array(items)");
}

bool operate_unary(struct machine *m, const struct step *step, const struct value *a,
                   struct value *result)
{
    bool truth;
    if (step->operation->kind != OPERATOR_NOT && machine_is_script(m) && a->kind == VALUE_LIST)
        return refuse_list(m->cx, step);
    if (step->operation->kind != OPERATOR_NOT)
        return call_operator(m, step, as_integer(m, *a), NULL, result);
    if (!takes_truth(m, step, a))
        return call_operator(m, step, *a, NULL, result);
    if (!read_condition(m->cx, *a, &truth))
        return false;
    *result = value_bool(!truth);
    return true;
}

static bool is_same(struct context *cx, struct value a, struct value b, bool *same)
{
    *same = a.kind == b.kind && (a.kind != VALUE_BOOL || a.integer == b.integer);
    if (a.kind <= VALUE_BOOL || b.kind <= VALUE_BOOL || a.kind == VALUE_ELLIPSIS ||
        b.kind == VALUE_ELLIPSIS)
        return true;
    error_set(cx->err, "`is` compares only with None, true and false");
    return error_hint(cx->err, "to compare values, write ==");
}

/* False if the list has anything but strings before the match. */
static bool find_string(const struct list *list, const char *string, bool *found)
{
    *found = false;
    for (int64_t i = 0; !*found && i < list->count; i++) {
        if (list->items[i].kind != VALUE_STRING)
            return false;
        *found = strcmp(list->items[i].string, string) == 0;
    }
    return true;
}

static bool contains(struct context *cx, struct value item, struct value items, bool *found)
{
    struct value truth;
    if (items.kind == VALUE_TEXT)
        return call_simply(cx, "equal", items, &item, &truth) &&
               call_simply(cx, "any", truth, NULL, &truth) && read_condition(cx, truth, found);
    if (items.kind == VALUE_STRING && item.kind != VALUE_STRING)
        return value_refuse(cx, item, "a string to look for in a string");
    if (items.kind == VALUE_RECORD && item.kind == VALUE_INTEGER &&
        !text_of(cx, item, false, &item))
        return false;
    if (items.kind == VALUE_STRING || items.kind == VALUE_RECORD) {
        *found = item.kind == VALUE_STRING &&
                 (items.kind == VALUE_STRING ? strstr(items.string, item.string) != NULL
                                             : record_find(items.record, item.string) != NULL);
        return alias_check(cx, items.alias, NULL);
    }
    if (item.kind == VALUE_STRING && items.kind == VALUE_LIST && items.list->items &&
        find_string(items.list, item.string, found))
        return alias_check(cx, items.alias, NULL);
    return call_simply(cx, "_contains", items, &item, &truth) && read_condition(cx, truth, found);
}

static bool operate_test(struct context *cx, enum operator_kind kind, struct value a,
                         struct value b, struct value *result)
{
    bool truth;
    if (!(kind >= OPERATOR_IS ? is_same : contains)(cx, a, b, &truth))
        return false;
    *result = value_bool(truth == (kind == OPERATOR_IN || kind == OPERATOR_IS));
    return true;
}

static bool operate_order(struct context *cx, enum operator_kind kind, struct value a,
                          struct value b, struct value *result)
{
    int order;
    if (!ordering_compare(cx, a, b, &order))
        return false;
    *result = value_bool(order == 0 ? kind == OPERATOR_LESS_EQUAL || kind == OPERATOR_GREATER_EQUAL
                                    : (order > 0) == (kind >= OPERATOR_GREATER));
    return true;
}

static bool operate_text(struct context *cx, const struct step *step, struct value a,
                         struct value b, struct value *result)
{
    struct text_builder text = {cx};
    struct value string = a.kind == VALUE_STRING ? a : b, other = a.kind == VALUE_STRING ? b : a;
    enum operator_kind kind = step->operation->kind;
    int64_t times = 1;
    if (kind == OPERATOR_REMAINDER && a.kind == VALUE_STRING)
        return call_simply(cx, "_interpolate", a, &b, result);
    if (kind != OPERATOR_MULTIPLY && (kind != OPERATOR_ADD || other.kind != VALUE_STRING)) {
        error_set(cx->err, "%s is not defined for %s and %s", step->operation->symbol,
                  value_kind_name(a), value_kind_name(b));
        return error_hint(cx->err, "str(x) makes a string, and int(s) or float(s) a number");
    }
    if (kind == OPERATOR_MULTIPLY && !read_integer(cx, other, "the count", &times))
        return false;
    text_add_repeated(&text, string.string, strlen(string.string), times);
    text_add(&text, kind == OPERATOR_ADD ? other.string : "");
    return text_finish(&text, result);
}

/* Leaves `done` false unless Python compares these as wholes, where the calculator would not. */
static bool compare_wholes(struct context *cx, struct value a, struct value b, bool *equal,
                           bool *done)
{
    struct value truth;
    bool is_array = (a.kind == VALUE_TENSOR && a.node->shape->rank > 0) ||
                    (b.kind == VALUE_TENSOR && b.node->shape->rank > 0);
    bool are_labels = (a.kind == VALUE_STRING || a.kind == VALUE_DTYPE) &&
                      (b.kind == VALUE_STRING || b.kind == VALUE_DTYPE);
    bool has_object =
        a.kind == VALUE_NONE || b.kind == VALUE_NONE || a.kind > VALUE_LIST || b.kind > VALUE_LIST;
    *done = has_object && !is_array && !are_labels && a.kind < VALUE_SELECTIONS &&
            b.kind < VALUE_SELECTIONS && a.kind != VALUE_RAGGED && b.kind != VALUE_RAGGED;
    *equal = a.kind == b.kind;
    if (!*done || !*equal || a.kind == VALUE_NONE)
        return true;
    if (a.kind != VALUE_RECORD)
        return error_set(cx->err, "%s cannot be compared", value_kind_name(a));
    return call_simply(cx, "_equal_records", a, &b, &truth) && read_condition(cx, truth, equal);
}

static bool operate_on_objects(struct machine *m, const struct step *step, struct value a,
                               struct value b, struct value *result)
{
    struct context *cx = m->cx;
    enum operator_kind kind = step->operation->kind;
    bool is_python = machine_is_python(m), done = false, equal = false;
    bool is_equality = kind == OPERATOR_EQUAL || kind == OPERATOR_NOT_EQUAL;
    if (!alias_check(cx, a.alias, NULL) || !alias_check(cx, b.alias, NULL) ||
        (is_python && is_equality && !compare_wholes(cx, a, b, &equal, &done)))
        return false;
    if (done) {
        *result = value_bool(equal == (kind == OPERATOR_EQUAL));
        return true;
    }
    if (kind >= OPERATOR_LESS && kind <= OPERATOR_GREATER_EQUAL && a.kind == b.kind &&
        (a.kind == VALUE_STRING || (is_python && a.kind == VALUE_LIST)))
        return operate_order(cx, kind, a, b, result);
    if ((a.kind == VALUE_STRING || b.kind == VALUE_STRING) && !is_equality)
        return operate_text(cx, step, a, b, result);
    if (is_python && kind == OPERATOR_BIT_OR && a.kind == VALUE_RECORD && b.kind == VALUE_RECORD)
        return call_simply(cx, "_merge_records", a, &b, result);
    if (a.kind != VALUE_SELECTIONS && b.kind != VALUE_SELECTIONS &&
        !tuples_operate(cx, step->text, is_python, a, b, result, &done))
        return false;
    if (!done && machine_is_script(m) && is_lone_list(a, b))
        return refuse_list(cx, step);
    return done || call_operator(m, step, a, &b, result);
}

static bool operate_on_numbers(struct machine *m, const struct step *step, struct value a,
                               struct value b, struct value *result)
{
    enum precedence precedence = step->operation->precedence;
    if (precedence >= SHIFT || a.kind != b.kind) {
        a = as_integer(m, a);
        b = as_integer(m, b);
    }
    return call_operator(m, step, a, &b, result);
}

/* Python gives a complex number for a fractional power of a negative one. */
static bool check_power(struct machine *m, const struct value *a, const struct value *b)
{
    if (!machine_is_script(m) || b->kind != VALUE_REAL || !value_is_number(*a) ||
        a->kind == VALUE_COMPLEX || !(number_real(*a) < 0 && b->number.re != floor(b->number.re)))
        return true;
    error_set(m->cx->err, "in Python this power of a negative number is complex");
    return error_hint(m->cx->err, "write complex(a) ** b for that, or np.power(a, b) for NaN");
}

static bool check_divisor(struct machine *m, const struct entry *entry, const struct value *a,
                          const struct value *b)
{
    int op = entry->function->detail;
    return !value_is_number(*a) || !value_is_number(*b) || b->kind == VALUE_COMPLEX ||
           !machine_is_script(m) || !(entry->traits & TRAIT_OPERATION) ||
           (op != OP_DIVIDE && op != OP_FLOOR_DIVIDE && op != OP_REMAINDER) ||
           number_real(*b) != 0 || error_set(m->cx->err, "division by zero");
}

bool operate_binary(struct machine *m, const struct step *step, const struct value *a,
                    const struct value *b, struct value *result)
{
    enum operator_kind kind = step->operation->kind;
    if (kind >= OPERATOR_IN)
        return kind >= OPERATOR_AND ? operate_logic(m, step, a, b, result)
                                    : operate_test(m->cx, kind, *a, *b, result);
    const struct entry *entry = entry_of(m, step);
    if (!entry || (step->operation->precedence == POWER && !check_power(m, a, b)) ||
        !check_divisor(m, entry, a, b))
        return false;
    if (call_quickly(m->cx, entry, a, b, result))
        return true;
    if (value_is_number(*a) && value_is_number(*b))
        return operate_on_numbers(m, step, *a, *b, result);
    if (a->kind == VALUE_TEXT || b->kind == VALUE_TEXT)
        return call_operator(m, step, *a, b, result);
    return operate_on_objects(m, step, *a, *b, result);
}
