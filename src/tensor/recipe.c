/* Writing recipes down. */
#include "tensor/recipe.h"

static const struct recipe *keep(struct recipes *r, struct recipe recipe)
{
    return arena_copy(r->arena, &recipe, sizeof recipe, r->err);
}

const struct recipe *recipe_source(struct recipes *r, struct source *source)
{
    return source ? keep(r, (struct recipe){RECIPE_SOURCE, .source = source}) : NULL;
}

const struct recipe *recipe_constant(struct recipes *r, enum dtype dtype, const void *element)
{
    struct recipe recipe = {RECIPE_CONSTANT, .dtype = dtype};
    memcpy(recipe.constant, element, dtype_size(dtype));
    return keep(r, recipe);
}

const struct recipe *recipe_view(struct recipes *r, const struct recipe *x,
                                 const struct layout *layout)
{
    layout = x ? arena_copy(r->arena, layout, sizeof *layout, r->err) : NULL;
    return layout ? keep(r, (struct recipe){RECIPE_VIEW, .operands = {x}, .view = layout}) : NULL;
}

const struct recipe *recipe_cast(struct recipes *r, const struct recipe *x, enum dtype dtype)
{
    return x ? keep(r, (struct recipe){RECIPE_MAP, dtype, OP_CAST, .operands = {x}}) : NULL;
}

const struct recipe *recipe_unary(struct recipes *r, enum op op, const struct recipe *x)
{
    return x ? keep(r, (struct recipe){RECIPE_MAP, .op = op, .operands = {x}}) : NULL;
}

const struct recipe *recipe_binary(struct recipes *r, enum op op, const struct recipe *a,
                                   const struct recipe *b)
{
    return a && b ? keep(r, (struct recipe){RECIPE_MAP, .op = op, .operands = {a, b}}) : NULL;
}

const struct recipe *recipe_select(struct recipes *r, const struct recipe *condition,
                                   const struct recipe *a, const struct recipe *b)
{
    return condition && a && b ? keep(r, (struct recipe){RECIPE_MAP, .op = OP_SELECT,
                                                         .operands = {a, b, condition}})
                               : NULL;
}

const struct recipe *recipe_of(struct recipes *r, const struct data *data)
{
    return data->recipe ? data->recipe : recipe_source(r, data->source);
}

bool recipe_apply(struct recipes *r, const struct recipe *recipe, const char *name,
                  enum dtype dtype, const struct shape *shape, struct data *data)
{
    struct source outline = {name, dtype, .count = shape_count(shape)};
    data->kind = DATA_DENSE;
    data->is_binary = true;
    return (data->recipe = recipe) &&
           (data->source = arena_copy(r->arena, &outline, sizeof outline, r->err)) &&
           (data->shape = arena_copy(r->arena, shape, sizeof *shape, r->err));
}
