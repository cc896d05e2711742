/* Changing elements in place.
 *
 * To the graph a node never changes, so each change makes a new node. If no formula needs the old
 * one, and the same *writer* made it, the new node takes over its elements instead of copying them.
 * The caller sees to it that nothing reads the old node then, and clears a node's `writer` when
 * that can no longer be promised. */
#ifndef TENSQ_RUN_WRITABLE_H
#define TENSQ_RUN_WRITABLE_H

#include "run/run.h"

/* A new node with the elements of x, which is not empty, and where they can be changed until the
 * node is first used. Fails as in graph.h. */
struct node *writable_take(struct runner *runner, struct node *x, const void *writer,
                           void **elements);

/* Computes x, which is not empty, and gives its elements to read, in memory or mapped. NULL with
 * the error set. */
const void *writable_operand(struct runner *runner, struct node *x);

/* As strided_copy, to a part of the elements. A large one is shared among the threads. */
void writable_put(struct runner *runner, const struct layout *part, size_t size, void *to,
                  const void *from, const struct access *from_access);

#endif
