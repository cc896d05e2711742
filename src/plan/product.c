/* Finding where a product's operands lie, and which axes of its result are rows and columns. */
#include "plan/product.h"

#include "base/sizes.h"
#include "tensor/dtypes.h"

/* A lane needs at most this many times the largest buffer of an ordinary task. */
enum { LANE_UNITS = 512 };

/* Whether a lane can do this cast as it loads. */
static bool is_widening(const struct node *node, enum dtype arithmetic)
{
    if (node->kind != NODE_MAP || node->op != OP_CAST)
        return false;
    enum dtype from = node->inputs[0]->dtype;
    return !dtype_is_storage(from) && !dtype_is_storage(node->dtype) &&
           dtype_promote(from, node->dtype) == node->dtype && cast_is_direct(arithmetic, from);
}

static bool is_stored_whole(const struct node *node)
{
    return node->source || node->kind == NODE_CONCAT || node_kind_is_core(node->kind) ||
           node->usage->awaited;
}

/* Looks through views and casts, unless more elements would then have to be computed. */
static struct node *find_operand(struct node *operand, struct access *found)
{
    const struct shape *shape = operand->shape;
    struct access access = *found = layout_contiguous(shape).access;
    enum dtype arithmetic = operand->dtype;
    for (struct node *node = operand; !is_stored_whole(node);) {
        struct split split;
        if (node->kind == NODE_VIEW ? !layout_compose(shape, &access, node->view, &access, &split)
                                    : !is_widening(node, arithmetic))
            break;
        node = node->inputs[0];
        if (is_stored_whole(node) || node->count <= operand->count) {
            operand = node;
            *found = access;
        }
    }
    for (int axis = 0; axis < shape->rank; axis++)
        found->stride[axis] *= shape->extent[axis] > 1;
    return operand;
}

/* An axis of the domain, with the strides of both loads and then of the store. */
struct course {
    int64_t extent, stride[PRODUCT_SIDES + 1];
};

static bool continues(const struct course *outer, const struct course *inner)
{
    for (int side = 0; side < PRODUCT_SIDES; side++)
        if (outer->stride[side] != inner->extent * inner->stride[side])
            return false;
    return true;
}

/* The axes of the result, merged where both loads allow it. Returns their number. */
static int list_courses(const struct shape *shape, const struct port *loads, struct course *courses)
{
    struct access plain = layout_contiguous(shape).access;
    int count = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        struct course course = {shape->extent[axis],
                                {loads[PRODUCT_LEFT].access.stride[axis],
                                 loads[PRODUCT_RIGHT].access.stride[axis], plain.stride[axis]}};
        if (count > 0 && continues(&courses[count - 1], &course))
            course.extent *= courses[--count].extent;
        courses[count++] = course;
    }
    return count;
}

/* Removes the last axis if that load stands still along it, and otherwise gives a point. */
static struct course take_course(const struct course *courses, int *count, int still)
{
    return *count > 0 && courses[*count - 1].stride[still] == 0 ? courses[--*count]
                                                                : (struct course){.extent = 1};
}

/* The loads' accesses are over the axes of the node and then its terms, and become the domain's. */
static void arrange_domain(struct section *section, const struct node *node,
                           struct core_operand *operands)
{
    struct port *ports = section->loads;
    struct course courses[BOX_RANK_MAX];
    int count = list_courses(node->shape, ports, courses), last = node->shape->rank;
    if (count > 0 && courses[count - 1].stride[PRODUCT_RIGHT] == 0 &&
        courses[count - 1].stride[PRODUCT_LEFT] != 0) {
        struct port left = ports[PRODUCT_LEFT];
        ports[PRODUCT_LEFT] = ports[PRODUCT_RIGHT];
        ports[PRODUCT_RIGHT] = left;
        struct core_operand first = operands[PRODUCT_LEFT];
        operands[PRODUCT_LEFT] = operands[PRODUCT_RIGHT];
        operands[PRODUCT_RIGHT] = first;
        count = list_courses(node->shape, ports, courses);
    }
    struct course columns = take_course(courses, &count, PRODUCT_LEFT);
    struct course rows = take_course(courses, &count, PRODUCT_RIGHT);
    courses[count++] = columns;
    courses[count++] = rows;
    courses[count++] = (struct course){
        node->terms.count,
        {ports[PRODUCT_LEFT].access.stride[last], ports[PRODUCT_RIGHT].access.stride[last]}};
    section->domain = (struct box){.rank = count, .reduced = UINT32_C(1) << (count - 1)};
    for (int axis = 0; axis < count; axis++) {
        section->domain.extent[axis] = courses[axis].extent;
        for (int port = 0; port <= PRODUCT_SIDES; port++)
            ports[port].access.stride[axis] = courses[axis].stride[port];
    }
}

bool product_describe(struct planner *planner, const struct node *node, struct section *section,
                      struct core_operand *operands)
{
    struct product *product = arena_alloc(planner->arena, 1, sizeof *product, planner->err);
    if (!product)
        return false;
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        struct port *load = &section->loads[side];
        struct node *input = node->inputs[side];
        operands[side] = (struct core_operand){input, find_operand(input, &load->access)};
        load->dtype = operands[side].read->dtype;
    }
    arrange_domain(section, node, operands);
    *product = (struct product){node->inputs[0]->dtype,
                                {section->loads[0].dtype, section->loads[1].dtype},
                                node->dtype,
                                .chain = (int)node->terms.chain};
    const struct plan_options *options = planner->context.options;
    int64_t affordable = (int64_t)(budget_left(planner->arena->budget) / LANE_UNITS);
    product_choose_box(section, product, size_min(options->buffer_size, affordable),
                       options->device_size > 0);
    return true;
}
