/* What the planner fuses, and the boxes that it chooses. Nothing is run. */
#include "graph_harness.h"
#include "plan/tiling.h"

static struct sink file = {.name = "file"};

static const struct stage *plan_all(struct node **nodes, size_t count, struct sink *sink)
{
    struct root roots[4];
    for (size_t i = 0; i < count; i++)
        roots[i] = (struct root){nodes[i], .sink = sink};
    struct plan_options options = plan_default_options();
    struct plan made;
    ck_assert_msg(plan_build(&arena, &options, roots, count, true, &made, &err), "%s", err.message);
    return made.first;
}

static const struct stage *plan(struct node *node)
{
    return plan_all(&node, 1, &file);
}

static const struct section *main_of(const struct stage *stage)
{
    return stage->sections[SECTION_MAIN];
}

static int stage_count(const struct stage *stage)
{
    int count = 0;
    for (; stage; stage = stage->next)
        count++;
    return count;
}

START_TEST(reductions_of_one_input_share_a_pass)
{
    struct node *x = matrix(9001, 7001);
    struct node *roots[] = {graph_reduce(g, REDUCE_SUM, x, 3),
                            graph_reduce(g, REDUCE_DEVIATION, x, 3),
                            graph_reduce(g, REDUCE_MAX, x, 3)};
    const struct stage *stage = plan_all(roots, 3, &file);
    ck_assert_int_eq(stage_count(stage), 1);
    ck_assert_int_eq(main_of(stage)->program.load_count, 1);
    ck_assert_int_eq(main_of(stage)->program.store_count, 3);
}
END_TEST

START_TEST(a_row_is_held_only_if_it_fits)
{
    ck_assert_int_eq(stage_count(plan(shifted(matrix(9001, 7001), 2))), 1);
    ck_assert_int_eq(stage_count(plan(shifted(matrix(3, 9000001), 1))), 1);
    ck_assert_int_eq(stage_count(plan(shifted(matrix(9001, 7001), 1))), 2);
    ck_assert_int_eq(stage_count(plan(shifted(matrix(3, 9000001), 2))), 2);
}
END_TEST

START_TEST(views_reach_the_loads)
{
    struct node *x = transposed(graph_unary(g, OP_EXP, matrix(300, 700)));
    const struct stage *stage = plan(graph_reshape(g, x, &(struct shape){1, {x->count}}));
    ck_assert_int_eq(stage_count(stage), 1);
    ck_assert_int_eq(main_of(stage)->loads[0].access.stride[0], 1);
    ck_assert_int_eq(main_of(stage)->loads[0].access.stride[1], 700);
}
END_TEST

START_TEST(a_broadcast_formula_is_computed_once)
{
    struct node *row = graph_unary(g, OP_EXP, matrix(1, 700));
    const struct stage *stage = plan(graph_binary(g, OP_ADD, matrix(300, 700), row));
    ck_assert_int_eq(stage_count(stage), 2);
    ck_assert_int_eq(box_count(&main_of(stage)->domain, false), 700);
}
END_TEST

START_TEST(programs_past_the_limits_are_split)
{
    struct node *chain = matrix(2, 2), *wide = chain;
    for (int i = 0; i < 10000; i++)
        chain = graph_unary(g, OP_SIN, chain);
    for (int i = 0; i < 200; i++)
        wide = graph_binary(g, OP_ADD, wide, matrix(2, 2));
    ck_assert_int_eq(stage_count(plan(chain)), 5);
    ck_assert_int_le(main_of(plan(chain))->program.register_count, 2);
    ck_assert_int_eq(stage_count(plan(wide)), 4);
}
END_TEST

START_TEST(an_ordered_sink_gets_consecutive_boxes)
{
    struct node *x = transposed(matrix(5000000, 16));
    ck_assert_int_eq(main_of(plan(x))->workload.largest.extent[0], 16);
    const struct stage *stage = plan_all(&x, 1, &(struct sink){.ordered = true});
    ck_assert_int_eq(main_of(stage)->workload.largest.extent[0], 1);
    ck_assert(!tiling_reads_in_order(main_of(stage), &main_of(stage)->loads[0]));
}
END_TEST

Suite *test_suite(void)
{
    return graph_suite("plan",
                       (const TTest *[]){reductions_of_one_input_share_a_pass,
                                         a_row_is_held_only_if_it_fits, views_reach_the_loads,
                                         a_broadcast_formula_is_computed_once,
                                         programs_past_the_limits_are_split,
                                         an_ordered_sink_gets_consecutive_boxes, NULL});
}
