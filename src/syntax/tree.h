/* A parsed program.
 *
 * An expression is a list of steps in postfix order, for a stack machine, and only brackets, blocks
 * and lambdas nest. So a chain of any length is parsed and evaluated without recursion. */
#ifndef TENSQ_SYNTAX_TREE_H
#define TENSQ_SYNTAX_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"
#include "syntax/operators.h"

enum { SYNTAX_DEPTH_MAX = 256, SYNTAX_SIZE_MAX = 1 << 20 };

enum literal_kind { LITERAL_INTEGER, LITERAL_REAL, LITERAL_IMAGINARY };

struct literal {
    enum literal_kind kind;
    bool decimal;
    __extension__ union {
        __int128 integer __attribute__((packed, aligned(8)));
        double real;
    };
};

enum step_kind {
    /* These push a value. */
    STEP_NUMBER,
    STEP_STRING,
    STEP_NAME,
    STEP_ELLIPSIS,
    STEP_LIST,   /* of `items` */
    STEP_RECORD, /* of `items`, by their keys */
    STEP_SLICE,  /* three `items`, empty where left out */
    STEP_FORMAT, /* an f-string: the texts of `items`, joined */
    STEP_CHOICE, /* `items` are a value and its condition, and so on, and then a last value */
    STEP_COMPREHENSION,
    STEP_FUNCTION,
    STEP_CALL, /* of the name `text` with `items` */

    /* These replace the top value. */
    STEP_METHOD,
    STEP_APPLY, /* calls it */
    STEP_ATTRIBUTE,
    STEP_INDEX,
    STEP_UNARY,

    /* It follows the left operand of `and` or `or`, and may go on after that step. */
    STEP_SHORTCUT,

    /* This replaces the top two. */
    STEP_BINARY
};

/* An expression among others: an argument, an element, a field, a target or a parameter. */
struct item {
    const char *name; /* a keyword, a parameter, or a key that is written bare; or NULL */
    size_t place;
    struct step *steps;
    struct step *key; /* of a field; in an f-string, the format after the colon */
    int stars;        /* before it: 1 to spread or gather a list, and 2 a record */
    char conversion;  /* in an f-string: the letter after `!`, or 0 */
    struct item *next;
};

/* Where a name is kept. Each call of a function, and each comprehension, has a *frame* of slots. */
struct variable {
    bool is_local;
    int hops; /* from the frame in use to the one around it that has the name */
    int slot;
};

/* How `and`, `or` and `not` take their operands. */
enum logic_role {
    LOGIC_VALUE,
    LOGIC_CONDITION, /* only the truth counts, and each operand is one element */
    LOGIC_CHECK      /* that of an `assert`, where an operand may have many */
};

struct step {
    enum step_kind kind;
    size_t place;
    const char *text; /* a name, a string, or the function that an operator stands for */
    union {
        struct literal literal;
        struct {
            struct item *items;
            size_t count;
        };
        struct {
            struct step *left, *right; /* the last step of each operand */
        };
        struct comprehension *comprehension;
        struct definition *definition;
    };
    const struct operation *operation;
    struct step
        *partner; /* of a shortcut its operator, and of a method its receiver's first step */
    struct variable variable;
    enum logic_role role;

    bool is_tuple; /* a list, or an index, written with a comma and no square brackets of its own */
    bool is_plain; /* a list of nothing but literals and such lists */
    bool has_stars; /* some item has them */

    /* `a < b < c` is two comparisons. The first leaves b on the stack; the second is joined by
     * `and` to the result beneath it. */
    bool continues, is_joined;

    /* For the evaluator, to remember what it has looked up. */
    void *binding;
    const void *function, *found_in;

    struct step *next;
};

/* `for target in steps`, or without a target `if steps`. */
struct clause {
    struct step *target, *steps;
    size_t place;
    int loop; /* the number of the nearest `for` before it, or -1 */
};

enum comprehension_kind { COMPREHENSION_LIST, COMPREHENSION_RECORD, COMPREHENSION_GENERATOR };

/* The first clause's steps are evaluated outside its frame. */
struct comprehension {
    enum comprehension_kind kind;
    struct step *key, *value;
    struct clause *clauses;
    int clause_count, slot_count;
};

/* A `def` or a `lambda`. The parameters are its first slots, and their `steps` are the defaults. */
struct definition {
    const char *name;
    struct item *parameters;
    int parameter_count, slot_count;
    int positional_count; /* the first ones, without one that gathers the rest */
    struct statement *body;
};

enum statement_kind {
    STATEMENT_EXPRESSION,
    STATEMENT_ASSIGN, /* to each of `items` */
    STATEMENT_DEFINE, /* the same, for a `def` */
    STATEMENT_AUGMENT,
    STATEMENT_DELETE,
    STATEMENT_IF,
    STATEMENT_FOR,
    STATEMENT_WHILE,
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_PASS,
    STATEMENT_RETURN, /* without steps, of None */
    STATEMENT_ASSERT, /* any item is the message */
    STATEMENT_RAISE,  /* `text` is the kind of error, and the items its message and hint */

    /* Of the module `text`. Without items it binds all the members. An item binds the member that
     * it names, or else the module, or with a star the first part of its name. `otherwise` is the
     * next import on the line. */
    STATEMENT_IMPORT
};

/* A *target* is a name with any subscripts and attributes, or a list of targets. */
struct statement {
    enum statement_kind kind;
    size_t place;
    struct item *items;
    struct step *steps;
    const char *text;
    struct step *infix; /* of `+=` and its kin */
    struct statement *body, *otherwise;
    struct statement *next;
};

struct tree {
    struct statement *statements; /* at least one */
    bool imports_numpy;
    struct table uses; /* see syntax/names.h */
};

/* `program` has a NUL after its `length` bytes. The arena owns the tree. */
bool syntax_parse(struct arena *arena, const char *program, size_t length, struct tree *tree,
                  struct error *err);

/* Whether a text without a final line end waits for more lines: a bracket or a string
 * is open, or its last line begins or continues a block. */
bool syntax_is_unfinished(struct budget *budget, const char *program, size_t length);

/* The length of the line end that the text begins with, LF, CRLF or CR; or 0. */
static inline size_t syntax_line_end(const char *text)
{
    return *text == '\r' ? 1 + (text[1] == '\n') : *text == '\n';
}

bool syntax_is_name(const char *text, size_t length);

/* Whether the steps up to `end`, which may be NULL, are a name with any subscripts and attributes.
 */
bool syntax_is_place(const struct step *step, const struct step *end);

static inline const struct step *syntax_last_step(const struct step *step)
{
    while (step->next)
        step = step->next;
    return step;
}

#endif
