/* The function table. One row drives a function's calls, its help, its place in the manual page
 * and the test of its example. The rows of the .tq files are made from their definitions by
 * scripts/generate/library.awk.
 *
 * A name with a dot belongs to a prefix or a kind of receiver, as math.log and str.split do. One
 * that begins with an underscore is for the library alone, and has no help. */
#ifndef TENSQ_LIBRARY_CALL_FUNCTION_H
#define TENSQ_LIBRARY_CALL_FUNCTION_H

#include "value/value.h"

enum { PARAMETERS_MAX = 9 };

/* A call, with its arguments in the order of the parameters and the defaults filled in. */
struct call {
    struct context *cx;
    struct graph *g;
    const struct function *function;
    struct entry *entry;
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

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that rows read best. */
struct function {
    const char *names;      /* the name, then any others, separated by spaces */
    const char *parameters; /* as in Python; those after `*` are given only by keyword */
    bool (*call)(struct call *call, struct value *result);
    int detail; /* tells apart the functions that share a `call` */
    const char *summary, *example, *output;
    unsigned traits;        /* besides those of its group */
    const char *definition; /* in the language, if it has no `call` */
};

enum trait {
    TRAIT_ELEMENTWISE = 1 << 0, /* maps over records, and gives a weak result for weak operands */
    TRAIT_MOVES =
        1 << 1, /* only makes, moves or describes elements, and so keeps a storage dtype */
    TRAIT_MEASURES = 1 << 2, /* says how large a value is, and so is as true of an empty one */
    TRAIT_VIEWS = 1 << 3,    /* NumPy's result may share the elements of the first argument */
    TRAIT_PASSES = 1 << 4,  /* takes its arguments as they are, and may give back what is in them */
    TRAIT_UPDATES = 1 << 5, /* changes its first argument, which the caller then stores again */
    TRAIT_BY_KEY = 1 << 6,  /* takes a list of records key by key */
    TRAIT_OPERATION = 1 << 7 /* its `detail` is an enum op, perhaps with SWAPS_OPERANDS */
};

enum { SWAPS_OPERANDS = 1 << 8 };

struct function_group {
    const char *title;
    const struct function *functions;
    size_t count;
    unsigned traits;
};

extern const struct function_group arithmetic_functions, maths_functions, logic_functions,
    reduction_functions, statistics_functions, shape_functions, join_functions, piece_functions,
    creation_functions, record_functions, order_functions, quantile_functions, search_functions,
    unique_functions, histogram_functions, scan_functions, product_functions, selection_functions,
    list_functions, missing_functions, dtype_functions, iterator_functions, conversion_functions,
    string_functions, pattern_functions, primitive_functions, numeric_functions, reading_functions,
    table_functions;

/* Those of the .tq files, up to one without a title. Groups with one title are one in the help. */
extern const struct function_group defined_functions[];

#define FUNCTION_GROUP(title, rows, traits)                 \
    {                                                       \
        title, rows, sizeof(rows) / sizeof(rows)[0], traits \
    }

/* Group number `index`, or NULL past the last. */
const struct function_group *function_group_at(size_t index);

/* By any of its names, or NULL. */
const struct function *function_find(const char *name, const struct function_group **group);

/* Sets the error that there is no such function, with the nearest name. */
bool function_refuse_name(const char *name, struct error *err);

/* A function's main name. */
struct function_name {
    char text[40];
};

struct function_name function_name(const struct function *function);

/* Copies the name at `*names` and moves past it. False if none is left. */
bool function_next_name(const char **names, struct function_name *name);

static inline bool function_is_public(const struct function *function)
{
    return *function->names != '_';
}

#endif
