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

struct operation {
    const char *symbol, *function;
    enum precedence precedence;
};

/* NULL if the symbol is no such operator. */
const struct operation *operator_prefix(const char *symbol);
const struct operation *operator_infix(const char *symbol);

#endif
