/* What the GPU executor works out on the host: passes, steps, rooms and routes. Nothing is run. */
#include "gpu/plane.h"
#include "gpu/rooms.h"
#include "graph_harness.h"
#include "plan/plan.h"

static const int64_t device_size = INT64_C(8) << 30;

static struct schedule schedule_of(struct node *node)
{
    static struct sink file = {.name = "file"};
    struct plan_options options = plan_options_for_device(plan_default_options(), device_size);
    struct plan plan;
    struct schedule schedule;
    ck_assert_msg(
        plan_build(&arena, &options, &(struct root){node, .sink = &file}, 1, true, &plan, &err) &&
            schedule_build(&schedule, &arena, &plan.first->sections[SECTION_MAIN]->workload, &err),
        "%s", err.message);
    for (int i = 0; i < schedule.pass_count; i++) {
        const struct pass *pass = &schedule.passes[i];
        ck_assert_int_le(pass->arena_size, ARENA_SIZE_MAX);
        ck_assert(pass->steps[pass->step_count - 1].settles);
    }
    return schedule;
}

START_TEST(a_short_map_loads_together_and_works_in_place)
{
    struct node *product = graph_binary(g, OP_MULTIPLY, matrix(999, 999), matrix(999, 999));
    struct schedule schedule = schedule_of(graph_binary(g, OP_ADD, product, matrix(999, 999)));
    const struct pass *pass = schedule.passes;
    const uint8_t kinds[] = {STEP_LOAD, STEP_LOAD, STEP_LOAD, STEP_MAP, STEP_MAP, STEP_STORE};
    ck_assert_int_eq(schedule.pass_count, 1);
    ck_assert_int_eq(schedule.scratch_size, 0);
    ck_assert_int_eq(pass->step_count, sizeof kinds);
    for (int i = 0; i < pass->step_count; i++) {
        ck_assert_int_eq(pass->steps[i].kind, kinds[i]);
        ck_assert_int_eq(pass->steps[i].settles, i >= 2);
    }
    ck_assert_int_eq(pass->arena_size, 3 * pass->tile_kept * (int64_t)sizeof(float));
}
END_TEST

START_TEST(rows_that_fit_a_tile_take_one_pass)
{
    struct schedule schedule = schedule_of(shifted(matrix(9001, 1001), 2));
    ck_assert_int_eq(schedule.pass_count, 1);
    ck_assert_int_eq(schedule.passes[0].tile_reduced, 1001);
    ck_assert_int_eq(schedule.scratch_size, 0);
}
END_TEST

START_TEST(longer_rows_are_folded_in_subtrees_and_merged)
{
    struct schedule schedule = schedule_of(shifted(matrix(9, 100001), 2));
    const enum pass_kind kinds[] = {PASS_WIDE, PASS_MERGING, PASS_NARROW, PASS_WIDE};
    ck_assert_int_eq(schedule.pass_count, 4);
    for (int i = 0; i < schedule.pass_count; i++)
        ck_assert_int_eq(schedule.passes[i].kind, kinds[i]);
    ck_assert_int_eq(__builtin_popcountll((uint64_t)schedule.passes[0].tile_reduced), 1);
    ck_assert_int_gt(schedule.scratch_size, 0);
}
END_TEST

START_TEST(a_tile_follows_the_order_of_memory)
{
    ck_assert(schedule_of(graph_reduce(g, REDUCE_SUM, matrix(90001, 3), 1)).passes->kept_across);
    ck_assert(!schedule_of(graph_reduce(g, REDUCE_SUM, matrix(90001, 3), 2)).passes->kept_across);
}
END_TEST

/* The powers are all computed before the first is added, so all are alive at once. */
START_TEST(many_live_values_shrink_the_tile)
{
    enum { VALUES = 50 };
    struct node *values[VALUES] = {graph_cast(g, matrix(999, 999), DTYPE_F64)};
    for (int i = 1; i < VALUES; i++)
        values[i] = graph_binary(g, OP_MULTIPLY, values[i - 1], values[0]);
    struct node *sum = values[VALUES - 1];
    for (int i = VALUES - 1; i-- > 0;)
        sum = graph_binary(g, OP_ADD, sum, values[i]);
    ck_assert_int_le(schedule_of(sum).passes->tile_kept,
                     ARENA_SIZE_MAX / (VALUES * sizeof(double)));
}
END_TEST

START_TEST(a_room_is_the_first_gap_that_fits)
{
    struct room taken[4];
    struct rooms rooms = {.taken = taken};
    ck_assert_int_eq(rooms_take(&rooms, 32), 0);
    ck_assert_int_eq(rooms_take(&rooms, 16), 32);
    rooms_leave(&rooms, 0);
    ck_assert_int_eq(rooms_take(&rooms, 48), 48);
    ck_assert_int_eq(rooms_take(&rooms, 16), 0);
    ck_assert_int_eq(rooms_take(&rooms, 16), 16);
    ck_assert_int_eq(rooms.size, 96);
}
END_TEST

static struct route route_of(uint64_t address, int64_t first, int64_t second, int64_t third,
                             struct route_axis *axes)
{
    struct box box = {3, {5, 6, 8}, .reduced = 2};
    uint32_t axis_count = 0;
    return plane_route(&box, plane_sides(&box, true, true),
                       &(struct placement){address, sizeof(float), {first, second, third}}, axes,
                       &axis_count);
}

START_TEST(a_route_merges_the_axes_of_each_side)
{
    struct route_axis axes[3];
    struct route route = route_of(256, 32, 160, 4, axes);
    ck_assert_int_eq(route.row_axes + route.column_axes, 0);
    ck_assert_int_eq(route.row_stride, 160);
    ck_assert_int_eq(route.column_stride, 4);
    route = route_of(256, 192, 32, 4, axes);
    ck_assert_int_eq(route.column_axes, 1);
    ck_assert_int_eq(route.column_stride, 192);
    ck_assert_int_eq(axes[0].extent, 8);
    ck_assert_int_eq(axes[0].stride, 4);
}
END_TEST

START_TEST(packs_need_aligned_runs)
{
    struct route_axis axes[3];
    ck_assert(route_of(256, 192, 32, 4, axes).has_packs);
    ck_assert(!route_of(260, 192, 32, 4, axes).has_packs);
    ck_assert(!route_of(256, 196, 32, 4, axes).has_packs);
    ck_assert(!route_of(256, 208, 36, 4, axes).has_packs);
    ck_assert(!route_of(256, 192, 32, -4, axes).has_packs);
    ck_assert(route_of(256, 192, 4, 24, axes).crossed);
    ck_assert(!route_of(256, 32, 0, 4, axes).crossed);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {a_short_map_loads_together_and_works_in_place,
                                  rows_that_fit_a_tile_take_one_pass,
                                  longer_rows_are_folded_in_subtrees_and_merged,
                                  a_tile_follows_the_order_of_memory,
                                  many_live_values_shrink_the_tile,
                                  a_room_is_the_first_gap_that_fits,
                                  a_route_merges_the_axes_of_each_side,
                                  packs_need_aligned_runs,
                                  NULL};
    return graph_suite("gpu", tests);
}
