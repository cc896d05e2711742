/* A recipe: a tensor as a formula of what a file stores. It becomes part of the program's graph,
 * and so is fused with it and runs on its device. No step of it has events.
 *
 * A function that fails returns NULL and sets the error, and returns NULL when given NULL. */
#ifndef TENSQ_TENSOR_RECIPE_H
#define TENSQ_TENSOR_RECIPE_H

#include "base/arena.h"
#include "scalar/ops.h"
#include "tensor/data.h"
#include "tensor/layout.h"

enum recipe_kind { RECIPE_SOURCE, RECIPE_CONSTANT, RECIPE_VIEW, RECIPE_MAP };

struct recipe {
    enum recipe_kind kind;
    enum dtype dtype; /* of a constant, and of the result of OP_CAST */
    enum op op;
    const struct recipe *operands[OP_OPERANDS_MAX]; /* those of a map broadcast */
    union {
        struct source *source; /* as a vector */
        unsigned char constant[DTYPE_MAX_SIZE];
        const struct layout *view;
    };
};

/* Where recipes are made. */
struct recipes {
    struct arena *arena;
    struct error *err;
};

const struct recipe *recipe_source(struct recipes *r, struct source *source);
const struct recipe *recipe_constant(struct recipes *r, enum dtype dtype, const void *element);
const struct recipe *recipe_view(struct recipes *r, const struct recipe *x,
                                 const struct layout *layout);
const struct recipe *recipe_cast(struct recipes *r, const struct recipe *x, enum dtype dtype);
const struct recipe *recipe_unary(struct recipes *r, enum op op, const struct recipe *x);
const struct recipe *recipe_binary(struct recipes *r, enum op op, const struct recipe *a,
                                   const struct recipe *b);
const struct recipe *recipe_select(struct recipes *r, const struct recipe *condition,
                                   const struct recipe *a, const struct recipe *b);

/* The elements of a dense tensor, as they are before any change of order. */
const struct recipe *recipe_of(struct recipes *r, const struct data *data);

/* Makes the recipe, which has that dtype and the shape's count, the elements of a dense tensor. */
bool recipe_apply(struct recipes *r, const struct recipe *recipe, const char *name,
                  enum dtype dtype, const struct shape *shape, struct data *data);

#endif
