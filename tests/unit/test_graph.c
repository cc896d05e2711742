/* Sharing, simplifying and failing in the graph. */
#include "graph_harness.h"

START_TEST(equal_nodes_are_one_node)
{
    struct node *x = matrix(4, 5);
    ck_assert_ptr_eq(shifted(x, 1), shifted(x, 1));
    ck_assert_ptr_ne(shifted(x, 1), shifted(x, 2));
    ck_assert_ptr_ne(graph_with(g, OP_ADD, x, 0.0), graph_with(g, OP_ADD, x, -0.0));
    ck_assert_ptr_ne(x, matrix(4, 5));
}
END_TEST

START_TEST(views_that_cancel_vanish)
{
    struct node *x = matrix(4, 5);
    ck_assert_ptr_eq(transposed(transposed(x)), x);
    ck_assert_ptr_eq(graph_reshape(g, graph_reshape(g, x, &(struct shape){1, {20}}), x->shape), x);
}
END_TEST

START_TEST(an_empty_product_is_a_constant_one)
{
    struct node *product = graph_reduce(g, REDUCE_PROD, graph_cast(g, matrix(2, 0), DTYPE_C64), 2);
    const double one[] = {1, 0};
    ck_assert_int_eq(product->kind, NODE_CONSTANT);
    ck_assert_int_eq(product->count, 2);
    ck_assert_mem_eq(product->constant, one, sizeof one);
}
END_TEST

START_TEST(a_failure_passes_through_a_formula)
{
    struct node *bad = graph_binary(g, OP_ADD, matrix(2, 3), matrix(3, 2));
    ck_assert_ptr_null(shifted(graph_cast(g, bad, DTYPE_F64), 1));
    ck_assert_str_eq(err.message, "cannot broadcast shapes (2, 3) and (3, 2)");
}
END_TEST

START_TEST(operations_have_a_limit)
{
    ck_assert(graph_spend(g, GRAPH_OPERATIONS_MAX));
    ck_assert(!graph_spend(g, 1));
}
END_TEST

Suite *test_suite(void)
{
    return graph_suite("graph",
                       (const TTest *[]){equal_nodes_are_one_node, views_that_cancel_vanish,
                                         an_empty_product_is_a_constant_one,
                                         a_failure_passes_through_a_formula,
                                         operations_have_a_limit, NULL});
}
