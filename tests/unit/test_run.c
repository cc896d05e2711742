/* What the driver reads, and how it writes and fails, on several threads. */
#include "cpu/cpu.h"
#include "graph_harness.h"
#include "run/run.h"

enum { ROWS = 1201, COLUMNS = 1000, HEADER = 128 };

static bool run(struct node *node, struct sink *sink, enum run_mode mode)
{
    struct cpu_executor cpu;
    cpu_executor_init(&cpu, ISA_AVX512);
    struct runner runner = {g, &cpu.executor, plan_default_options(), 4,
                            .pool = thread_pool_create(&arena, &err)};
    return run_roots(&runner, &(struct root){node, .sink = sink}, 1, mode, &err);
}

static struct sink *memory_for(const struct node *node)
{
    struct sink *sink = arena_alloc(&arena, 1, sizeof *sink, &err);
    sink->memory = arena_alloc(&arena, (size_t)node->count, dtype_size(node->dtype), &err);
    return sink;
}

static struct counted *counted_of(const struct node *x)
{
    return (struct counted *)x->source;
}

START_TEST(a_piece_reads_only_its_part)
{
    struct node *x = matrix(ROWS, COLUMNS);
    struct node *piece =
        graph_view(g, graph_with(g, OP_ADD, x, 1), &(struct layout){{1, {70000}}, {5005, {1}}});
    struct sink *sink = memory_for(piece);
    ck_assert(run(piece, sink, RUN_LAST));
    ck_assert_int_eq(counted_of(x)->elements_read, 70000);
    ck_assert_float_eq(((float *)sink->memory)[0], 6);
}
END_TEST

START_TEST(a_pipe_streams_unless_it_is_needed_twice)
{
    struct node *x = matrix(ROWS, COLUMNS), *sums = graph_reduce(g, REDUCE_SUM, x, 1);
    struct sink *sink = memory_for(sums);
    x->source->sequential = true;
    ck_assert_msg(run(sums, sink, RUN_LAST), "%s", err.message);
    ck_assert(x->source->sequential);
    ck_assert_double_eq(((double *)sink->memory)[999], 999.0 * ROWS);
    ck_assert(run(shifted(x, 3), memory_for(x), RUN_LAST));
    ck_assert(!x->source->sequential);
}
END_TEST

struct checking_sink {
    struct sink sink;
    _Atomic int64_t written, wrong, unaligned, writes;
};

static bool check_write(struct sink *sink, int64_t first, const void *bytes, size_t size,
                        struct error *failure)
{
    (void)failure;
    struct checking_sink *checking = (struct checking_sink *)sink;
    int64_t count = (int64_t)(size / sizeof(float)),
            wrong = sink->ordered && first != checking->written;
    for (int64_t i = 0; i < count; i++)
        wrong += ((const float *)bytes)[i] != (float)((first + i) % 1000);
    checking->wrong += wrong;
    checking->written += count;
    checking->unaligned += (HEADER + first * 4) % (256 << 10) != 0;
    checking->writes++;
    return true;
}

START_TEST(sinks_get_every_element_once)
{
    for (int ordered = 0; ordered < 2; ordered++) {
        struct node *x = matrix(20 * ROWS, COLUMNS);
        struct checking_sink sink = {
            .sink = {.ordered = ordered, .header_size = HEADER, .write = check_write}};
        ck_assert(run(x, &sink.sink, RUN_LAST));
        ck_assert_int_eq(sink.written, x->count);
        ck_assert_int_eq(sink.wrong, 0);
        if (!ordered)
            ck_assert_int_lt(sink.unaligned, sink.writes / 4);
    }
}
END_TEST

START_TEST(a_failed_read_stops_threads_that_wait_their_turn)
{
    struct node *x = matrix(ROWS, COLUMNS);
    struct checking_sink sink = {.sink = {.ordered = true, .write = check_write}};
    counted_of(x)->fails_at = x->count / 2;
    ck_assert(!run(x, &sink.sink, RUN_LAST));
    ck_assert_str_eq(err.message, "planted failure");
    ck_assert_int_le(sink.written, x->count / 2);
}
END_TEST

START_TEST(a_reduction_is_kept_for_later_runs)
{
    struct node *x = matrix(ROWS, COLUMNS), *result = shifted(x, 3);
    ck_assert(run(result, memory_for(result), RUN_AGAIN));
    ck_assert(run(result, memory_for(result), RUN_LAST));
    ck_assert_int_eq(counted_of(x)->elements_read, 3 * x->count);
}
END_TEST

Suite *test_suite(void)
{
    return graph_suite("run", (const TTest *[]){a_piece_reads_only_its_part,
                                                a_pipe_streams_unless_it_is_needed_twice,
                                                sinks_get_every_element_once,
                                                a_failed_read_stops_threads_that_wait_their_turn,
                                                a_reduction_is_kept_for_later_runs, NULL});
}
