/* The function table. One row drives a function's calls, its help, its place in the manual page
 * and the test of its example. */
#ifndef TENSQ_LIBRARY_CALL_FUNCTION_H
#define TENSQ_LIBRARY_CALL_FUNCTION_H

#include "value/value.h"

enum { PARAMETERS_MAX = 7 };

/* A call, with its arguments in the order of the parameters and the defaults filled in. */
struct call {
    struct context *cx;
    struct graph *g;
    const struct function *function;
    struct value arguments[PARAMETERS_MAX];
    bool given[PARAMETERS_MAX];
    int count;            /* of parameters */
    int positional_count; /* a method's receiver included */
    bool is_method;
    bool says_dim;  /* PyTorch's keyword for the axis */
    bool spread;    /* a method's last argument was written without its brackets */
    bool has_event; /* so its result stays a formula, which `where` may yet discard */

    /* A function finds here what made its first argument, without the outcome. By setting the
     * outcome it says that this is what made its result. */
    struct comparison comparison;
};

struct function {
    const char *names;      /* the name, then any others, separated by spaces */
    const char *parameters; /* as in Python; those after `*` are given only by keyword */
    bool (*call)(struct call *call, struct value *result);
    int detail; /* tells apart the functions that share a `call` */
    const char *summary, *example, *output;
};

enum group_kind {
    GROUP_COMPUTES,
    GROUP_ELEMENTWISE, /* maps over records, and gives a weak result for weak operands */
    GROUP_MOVES        /* only makes, moves or describes elements, and so keeps a storage dtype */
};

struct function_group {
    const char *title;
    const struct function *functions;
    size_t count;
    enum group_kind kind;
};

extern const struct function_group arithmetic_functions, maths_functions, logic_functions,
    reduction_functions, statistics_functions, shape_functions, join_functions, piece_functions,
    creation_functions, random_functions, record_functions, order_functions, quantile_functions,
    search_functions, unique_functions, histogram_functions, scan_functions, product_functions,
    selection_functions, repetition_functions, diagonal_functions, tile_functions, list_functions,
    missing_functions;

#define FUNCTION_GROUP(title, rows, kind)                 \
    {                                                     \
        title, rows, sizeof(rows) / sizeof(rows)[0], kind \
    }

/* Group number `index`, or NULL past the last. */
const struct function_group *function_group_at(size_t index);

/* By any of its names. An error with the nearest name if there is none. */
bool function_find(const char *name, const struct function **function,
                   const struct function_group **group, struct error *err);

/* A function's main name. */
struct function_name {
    char text[32];
};

struct function_name function_name(const struct function *function);

#endif
