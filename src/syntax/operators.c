/* The tables of operators, with Python's precedence. */
#include "syntax/operators.h"

#include <string.h>

#include "base/sizes.h"

static const struct operation prefixes[] = {{"-", "negative", SIGN},
                                            {"+", "positive", SIGN},
                                            {"~", "bitwise_invert", SIGN},
                                            {"not", "logical_not", NOT}};

static const struct operation infixes[] = {{"+", "add", SUM},
                                           {"-", "subtract", SUM},
                                           {"*", "multiply", PRODUCT},
                                           {"/", "divide", PRODUCT},
                                           {"//", "floor_divide", PRODUCT},
                                           {"%", "remainder", PRODUCT},
                                           {"@", "matmul", PRODUCT},
                                           {"**", "pow", POWER},
                                           {"<<", "bitwise_left_shift", SHIFT},
                                           {">>", "bitwise_right_shift", SHIFT},
                                           {"&", "bitwise_and", BIT_AND},
                                           {"^", "bitwise_xor", BIT_XOR},
                                           {"|", "bitwise_or", BIT_OR},
                                           {"==", "equal", COMPARE},
                                           {"!=", "not_equal", COMPARE},
                                           {"<", "less", COMPARE},
                                           {"<=", "less_equal", COMPARE},
                                           {">", "greater", COMPARE},
                                           {">=", "greater_equal", COMPARE},
                                           {"and", "logical_and", AND},
                                           {"or", "logical_or", OR}};

static const struct operation *find(const char *symbol, const struct operation *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(symbol, table[i].symbol) == 0)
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
