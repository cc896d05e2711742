/* A parsed program.
 *
 * An expression is a list of steps in postfix order, for a stack machine, and only brackets nest.
 * So a chain of any length is parsed and evaluated without recursion. */
#ifndef TENSQ_SYNTAX_TREE_H
#define TENSQ_SYNTAX_TREE_H

#include <stdint.h>

#include "base/arena.h"

enum { SYNTAX_DEPTH_MAX = 256, SYNTAX_SIZE_MAX = 1 << 20 };

enum literal_kind { LITERAL_INTEGER, LITERAL_REAL, LITERAL_IMAGINARY };

struct literal {
    enum literal_kind kind;
    bool decimal;
    uint64_t integer;
    double real;
};

enum step_kind {
    /* These push a value. */
    STEP_NUMBER,
    STEP_STRING,
    STEP_NAME,
    STEP_ELLIPSIS,
    STEP_LIST,          /* of `items` */
    STEP_RECORD,        /* of `items`, by their names */
    STEP_SLICE,         /* three `items`, empty where left out */
    STEP_COMPREHENSION, /* `items` are the result, what `targets` run over, and maybe a condition */
    STEP_CALL,          /* of `text` with `items` */
    /* These replace the top value. */
    STEP_METHOD,
    STEP_ATTRIBUTE,
    STEP_INDEX,
    STEP_UNARY, /* `text` is the function that the operator stands for */
    /* This replaces the top two. */
    STEP_BINARY
};

/* An expression among others: an argument, an element, a field or a name that is bound. */
struct item {
    const char *name; /* or NULL */
    size_t place;
    struct step *steps;
    struct item *next;
};

struct step {
    enum step_kind kind;
    size_t place;
    const char *text;
    union {
        struct literal literal;
        struct {
            struct item *items, *targets;
            size_t count;
        };
    };
    bool unpacks;  /* the targets take the items of a value, not the value */
    bool is_tuple; /* a list, or an index, written with a comma and no square brackets of its own */
    bool is_plain; /* a list of nothing but literals and such lists */
    /* `a < b < c` is two comparisons. The first leaves b on the stack; the second is joined by
     * `and` to the result beneath it. */
    bool continues, is_joined;
    struct step *next;
};

struct statement {
    struct item *targets; /* NULL for a bare expression */
    bool unpacks;
    size_t place;
    struct step *steps;
    struct statement *next;
};

struct tree {
    struct statement *statements; /* at least one */
};

/* `program` has a NUL after its `length` bytes. The arena owns the tree. */
bool syntax_parse(struct arena *arena, const char *program, size_t length, struct tree *tree,
                  struct error *err);

/* The length of the line end that the text begins with, LF, CRLF or CR; or 0. */
static inline size_t syntax_line_end(const char *text)
{
    return *text == '\r' ? 1 + (text[1] == '\n') : *text == '\n';
}

bool syntax_is_name(const char *text, size_t length);

#endif
