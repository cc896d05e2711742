/* Computed elements: on the device, in memory while the budget allows, or in a scratch file. They
 * last for a plan, or are kept by a node for as long as that is held. */
#ifndef TENSQ_RUN_TEMPORARY_H
#define TENSQ_RUN_TEMPORARY_H

#include "plan/plan.h"

/* Gives the storage a sink and a source, and clears `on_device` unless the executor has room for
 * it. Releasing the arena closes it, if nothing has before. */
bool temporary_open(struct arena *arena, struct storage *storage, struct executor *executor,
                    const struct plan_options *options, struct error *err);

void temporary_close(struct storage *storage);

/* Hands a storage that has been written to its owner, unless that has its elements already. */
bool temporary_keep(struct graph *g, struct storage *storage);

/* Gives a node that has elements room for them in memory, which it keeps likewise and the caller
 * fills. NULL with the error set. */
void *temporary_fill(struct graph *g, struct node *node);

/* A vector that has elements only once it is filled. Fails as in graph.h. */
struct node *temporary_create(struct graph *g, enum dtype dtype, int64_t count);

/* A node with the shape and dtype of another, and room for elements that are yet to be written to
 * the sink. Fails as in graph.h. */
struct node *temporary_create_like(struct graph *g, const struct node *model,
                                   const struct plan_options *options, struct sink **sink);

/* A new node takes over the elements of such a one, which cannot be read any more. */
struct node *temporary_move(struct graph *g, struct node *node);

/* Where the elements that a node keeps can be read and changed, or NULL with `err` set. */
void *temporary_elements(struct node *node, struct error *err);

/* Frees what a node keeps. It then has the source that it had before, if any. */
void temporary_drop(struct node *node);

#endif
