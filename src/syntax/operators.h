/* The operators: how tightly each binds, and the function that it stands for. */
#ifndef TENSQ_SYNTAX_OPERATORS_H
#define TENSQ_SYNTAX_OPERATORS_H

enum precedence {
    OR = 1,
    AND,
    NOT,
    COMPARE,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    SIGN,
    POWER
};

/* Those that are not elementwise on all their operands. */
enum operator_kind {
    OPERATOR_OTHER,
    OPERATOR_ADD,
    OPERATOR_MULTIPLY,
    OPERATOR_REMAINDER,
    OPERATOR_BIT_OR,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_IN,
    OPERATOR_NOT_IN,
    OPERATOR_IS,
    OPERATOR_IS_NOT,
    OPERATOR_NOT,
    OPERATOR_AND,
    OPERATOR_OR
};

struct operation {
    const char *symbol, *function; /* NULL if it stands for none */
    enum precedence precedence;
    enum operator_kind kind;
};

/* NULL if the symbol is no such operator. */
const struct operation *operator_prefix(const char *symbol);
const struct operation *operator_infix(const char *symbol);

#endif
