/* What the library needs of the evaluator, which embeds this as its first member. */
#ifndef TENSQ_LIBRARY_CALL_INTERPRETER_H
#define TENSQ_LIBRARY_CALL_INTERPRETER_H

#include "library/call/function.h"

struct interpreter {
    /* Runs a function that is written in the language. One that updates its first argument leaves
     * the new value in that place. */
    bool (*define)(struct call *call, struct value *result);

    /* Prints a string bare, and any other value as JSON. */
    bool (*write)(struct interpreter *interpreter, struct value value);
};

#endif
