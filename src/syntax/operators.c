/* The tables of operators, with Python's precedence. */
#include "syntax/operators.h"

#include <string.h>

#include "base/sizes.h"

static const struct operation prefixes[] = {{"-", "negative", SIGN},
                                            {"+", "positive", SIGN},
                                            {"~", "bitwise_invert", SIGN},
                                            {"not", "logical_not", NOT, OPERATOR_NOT}};

static const struct operation infixes[] = {{"+", "add", SUM, OPERATOR_ADD},
                                           {"-", "subtract", SUM},
                                           {"*", "multiply", PRODUCT, OPERATOR_MULTIPLY},
                                           {"/", "divide", PRODUCT},
                                           {"//", "floor_divide", PRODUCT},
                                           {"%", "remainder", PRODUCT, OPERATOR_REMAINDER},
                                           {"@", "matmul", PRODUCT},
                                           {"**", "pow", POWER},
                                           {"<<", "bitwise_left_shift", SHIFT},
                                           {">>", "bitwise_right_shift", SHIFT},
                                           {"&", "bitwise_and", BIT_AND},
                                           {"^", "bitwise_xor", BIT_XOR},
                                           {"|", "bitwise_or", BIT_OR, OPERATOR_BIT_OR},
                                           {"==", "equal", COMPARE, OPERATOR_EQUAL},
                                           {"!=", "not_equal", COMPARE, OPERATOR_NOT_EQUAL},
                                           {"<", "less", COMPARE, OPERATOR_LESS},
                                           {"<=", "less_equal", COMPARE, OPERATOR_LESS_EQUAL},
                                           {">", "greater", COMPARE, OPERATOR_GREATER},
                                           {">=", "greater_equal", COMPARE, OPERATOR_GREATER_EQUAL},
                                           {"in", NULL, COMPARE, OPERATOR_IN},
                                           {"not in", NULL, COMPARE, OPERATOR_NOT_IN},
                                           {"is", NULL, COMPARE, OPERATOR_IS},
                                           {"is not", NULL, COMPARE, OPERATOR_IS_NOT},
                                           {"and", "logical_and", AND, OPERATOR_AND},
                                           {"or", "logical_or", OR, OPERATOR_OR}};

static const struct operation *find(const char *symbol, const struct operation *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (*symbol == *table[i].symbol && strcmp(symbol, table[i].symbol) == 0)
            return &table[i];
    return NULL;
}

const struct operation *operator_prefix(const char *symbol)
{
    return find(symbol, prefixes, COUNT_OF(prefixes));
}

const struct operation *operator_infix(const char *symbol)
{
    return find(symbol, infixes, COUNT_OF(infixes));
}
