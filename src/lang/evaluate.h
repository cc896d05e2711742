/* Evaluating a parsed program. That builds the graph, and computes only what shapes and counts
 * depend on. */
#ifndef TENSQ_LANG_EVALUATE_H
#define TENSQ_LANG_EVALUATE_H

#include "lang/scope.h"
#include "syntax/tree.h"

bool evaluate(struct scope *scope, const struct tree *tree, struct value *result);

#endif
