/* Evaluation up to the graph: what kind of value a program gives, and what it computes on the way.
 */
#include "base/heap.h"
#include "base/sizes.h"
#include "cpu/cpu.h"
#include "lang/program.h"
#include "library/call/function.h"
#include "suite.h"
#include "value/list.h"
#include "value/number.h"

static struct budget budget;
static struct arena arena;
static struct error err;
static struct cpu_executor cpu;
static struct graph graph;
static struct runner runner;
static struct context cx;
static struct host host;
static struct machine *machine;
static int stage_count;

static void count_stage(struct observer *observer, const struct stage *stage)
{
    (void)observer, (void)stage;
    stage_count++;
}

static void set_up(void)
{
    static struct observer counter = {.begin = count_stage};
    budget.limit = SIZE_MAX;
    arena = (struct arena){.budget = &budget};
    err = (struct error){0};
    graph = (struct graph){.arena = arena_create_collected(&arena, &err), .err = &err};
    graph.arena->heap->scribbles = true;
    cpu_executor_init(&cpu, ISA_BASELINE);
    runner = (struct runner){&graph,
                             &cpu.executor,
                             plan_default_options(),
                             1,
                             thread_pool_create(&arena, &err),
                             .observer = &counter,
                             .direct = &cpu.direct.direct};
    cx = (struct context){&graph, &runner, graph.arena, .err = &err};
    host = (struct host){0};
    machine = machine_create(&cx, &host);
    stage_count = 0;
}

static void tear_down(void)
{
    arena_release(&arena);
}

static bool evaluates(const char *program, struct value *value)
{
    const struct unit *unit =
        program_parse(machine, (struct program_text){program, strlen(program)});
    struct ending ending = {0};
    bool ran = unit && program_run(machine, unit, &ending);
    *value = ending.value;
    return ran;
}

static struct value value_of(const char *program)
{
    struct value value = {0};
    ck_assert_msg(evaluates(program, &value), "%s: %s", program, err.message);
    return value;
}

static const struct {
    const char *program;
    enum value_kind kind;
} kinds[] = {
    {"1 < 2", VALUE_BOOL},
    {"len(eye(2)) * eye(2).size", VALUE_INTEGER},
    {"2 ** -1", VALUE_REAL},
    {"sqrt(2) * pi", VALUE_REAL},
    {"exp(1j)", VALUE_COMPLEX},
    {"i64(1)", VALUE_TENSOR},
    {"sum(1)", VALUE_TENSOR},
    {"[1] + 1", VALUE_TENSOR},
    {"eye(2).shape", VALUE_LIST},
    {"-{a: 1}", VALUE_RECORD},
    {"keys({a: 1})[0]", VALUE_STRING},
    {"eye(2).dtype", VALUE_DTYPE},
};

START_TEST(a_program_gives_its_kind_of_value)
{
    ck_assert_int_eq(value_of(kinds[_i].program).kind, kinds[_i].kind);
}
END_TEST

static const struct {
    const char *program, *digits;
} integers[] = {
    {"2**63 - 1 + 2**63", "18446744073709551615"},
    {"(-2) ** 63", "-9223372036854775808"},
    {"-2**63 // -1", "9223372036854775808"},
    {"0xffffffffffffffff % -10", "-5"},
    {"fmod(-7, 0xffffffffffffffff)", "-7"},
    {"-1 & 0xffffffffffffffff", "18446744073709551615"},
    {"-5 >> 200", "-1"},
    {"2**64 - 1", "18446744073709551615"},
    {"(2**126 - 1) * 2 + 1", "170141183460469231731687303715884105727"},
    {"(-1) ** 0xffffffffffffffff", "-1"},
};

START_TEST(weak_integers_are_exact)
{
    struct value value = value_of(integers[_i].program);
    ck_assert_int_eq(value.kind, VALUE_INTEGER);
    struct integer_text digits = integer_text(value.integer);
    ck_assert_str_eq(digits.text, integers[_i].digits);
}
END_TEST

static const char *const overflows[] = {"2**126 + 2**126", "-2**126 - 2**126 - 1",
                                        "2**64 * 2**64",   "1 << 127",
                                        "3 ** 1000",       "1 << 2**63"};

START_TEST(weak_integers_do_not_wrap)
{
    struct value value;
    ck_assert(!evaluates(overflows[_i], &value));
    ck_assert_ptr_nonnull(strstr(err.message, "overflow"));
}
END_TEST

START_TEST(the_ends_of_an_integer_dtype_survive_encoding)
{
    enum dtype dtype = (enum dtype)_i;
    wide_int ends[] = {integer_lowest(dtype), integer_highest(dtype)};
    unsigned char element[DTYPE_MAX_SIZE];
    for (int i = 0; i < 2; i++) {
        ck_assert(number_encode(&cx, value_integer(ends[i]), dtype, element));
        ck_assert(number_decode(dtype, element).integer == ends[i]);
        ck_assert(!number_encode(&cx, value_integer(ends[i] + (i ? 1 : -1)), dtype, element));
    }
}
END_TEST

START_TEST(only_what_a_shape_needs_is_computed)
{
    struct value value = value_of("a = arange(10**12); softmax(chunk(a, 1000)[7] - mean(a))");
    ck_assert_int_eq(value.node->count, 1000000000);
    ck_assert_int_eq(stage_count, 0);
    ck_assert_int_eq(value_of("zeros(sum(arange(100)))").node->count, 4950);
    ck_assert_int_gt(stage_count, 0);
}
END_TEST

START_TEST(pieces_cost_nothing_until_they_are_used)
{
    ck_assert_int_eq(value_of("chunk(arange(10**9), 10**9)").list->count, 1000000000);
    ck_assert_uint_lt(graph.operations, 100);
}
END_TEST

START_TEST(shared_items_are_refused_before_they_are_expanded)
{
    struct value value = value_of("a = [1, 1]");
    for (int i = 0; i < 40; i++)
        value_of("a = [a, a]");
    budget.limit = budget.used + (1 << 20);
    ck_assert(!evaluates("a + 1", &value));
    ck_assert_msg(strstr(err.message, "4,000,000"), "%s", err.message);
}
END_TEST

START_TEST(a_truth_remembers_only_its_own_comparison)
{
    cx.is_check = true;
    const struct comparison *why = value_of("a = arange(3) < 2; b = arange(3) > 7; all(a)").why;
    ck_assert_ptr_nonnull(why);
    ck_assert_str_eq(why->relation, "<");
    ck_assert(why->right.integer == 2);
    ck_assert(comparison_is_conjunction(value_of("a and b").why));
    ck_assert_ptr_null(value_of("a or b").why);
    ck_assert_ptr_null(value_of("not a").why);
    ck_assert_ptr_null(value_of("flip(a)").why);
}
END_TEST

static int reads;

static bool give_seven(struct host *self, struct value *value)
{
    (void)self;
    reads++;
    *value = value_integer(7);
    return true;
}

START_TEST(the_default_input_is_read_once_and_only_if_needed)
{
    host.read_default = give_seven;
    value_of("[x for x in [1, 2]]");
    ck_assert_int_eq(reads, 0);
    ck_assert(value_of("x * x").integer == 49);
    ck_assert_int_eq(reads, 1);
}
END_TEST

START_TEST(an_error_points_at_the_innermost_step)
{
    struct value value;
    ck_assert(!evaluates("sum([1, eye(2)[5]])", &value));
    ck_assert_uint_eq(err.place, strlen("sum([1, eye(2)"));
}
END_TEST

static const char *const loops[] = {
    "s = 0\nfor i in range(20000): s += i * i\ns",
    "s = f32(0)\nfor i in range(20000): s = s * 0.5 + sqrt(f32(i))\ns",
    "a = zeros([50, 8])\nfor i in range(20000): a[i % 50] += a[(i + 1) % 50] + 1\na",
    "def f(r): return {n: r.n + 1, t: f'{r.n}'}\nr = {n: 0}\nfor i in range(20000): r = f(r)\nr.n"};

START_TEST(a_long_loop_keeps_little)
{
    graph.arena->heap->scribbles = false;
    value_of(loops[_i]);
    ck_assert_uint_lt(graph.arena->heap->size, 2 << 20);
    ck_assert_int_lt(stage_count, 100);
}
END_TEST

START_TEST(an_error_knows_the_calls_that_led_to_it)
{
    struct value value;
    ck_assert(!evaluates("def f(a): return a[5]\ndef g(a): return f(a)\ng(eye(2))", &value));
    ck_assert_int_eq(err.call_count, 2);
    ck_assert_str_eq(err.calls[0].name, "f");
    ck_assert_str_eq(err.calls[1].name, "g");
}
END_TEST

static void check_names(const struct function *row)
{
    const struct function_group *group;
    for (const char *at = row->names; *at; at += strcspn(at, " "), at += *at == ' ') {
        const char *name = arena_copy(&arena, at, strcspn(at, " "), &err);
        ck_assert_msg(function_find(name, &group) == row, "%s", name);
    }
}

START_TEST(each_name_has_one_row_that_fits_a_call)
{
    const struct function_group *group;
    for (size_t i = 0; (group = function_group_at(i)); i++) {
        for (size_t j = 0; j < group->count; j++) {
            int count = 1;
            for (const char *at = group->functions[j].parameters; *at; at++)
                count += (*at == ',' && at[1] == ' ') - (*at == '*' && at[1] == ',');
            ck_assert_int_le(count, PARAMETERS_MAX);
            check_names(&group->functions[j]);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lang");
    TCase *cases = tcase_create("lang");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, a_program_gives_its_kind_of_value, 0, COUNT_OF(kinds));
    tcase_add_loop_test(cases, weak_integers_are_exact, 0, COUNT_OF(integers));
    tcase_add_loop_test(cases, weak_integers_do_not_wrap, 0, COUNT_OF(overflows));
    tcase_add_loop_test(cases, the_ends_of_an_integer_dtype_survive_encoding, DTYPE_BOOL,
                        DTYPE_F16);
    tcase_add_test(cases, only_what_a_shape_needs_is_computed);
    tcase_add_test(cases, pieces_cost_nothing_until_they_are_used);
    tcase_add_test(cases, shared_items_are_refused_before_they_are_expanded);
    tcase_add_test(cases, a_truth_remembers_only_its_own_comparison);
    tcase_add_test(cases, the_default_input_is_read_once_and_only_if_needed);
    tcase_add_test(cases, an_error_points_at_the_innermost_step);
    tcase_add_loop_test(cases, a_long_loop_keeps_little, 0, COUNT_OF(loops));
    tcase_add_test(cases, an_error_knows_the_calls_that_led_to_it);
    tcase_add_test(cases, each_name_has_one_row_that_fits_a_call);
    suite_add_tcase(suite, cases);
    return suite;
}
