/* Reading and writing JSON with null and lists of unequal length. Texts here use ' for ". */
#include <inttypes.h>

#include "io_harness.h"
#include "tensor/dtypes.h"

#define TYPED(value) "{'dtype':'int8','shape':[],'data':[" value "]}"

enum { TEXT_SIZE = 1000, LONG_SIZE = 700 << 10 };

static const int thread_counts[] = {1, 2, 7};

/* `suffix` is what follows the path in the request. */
static struct data data_of(const char *text, const char *suffix)
{
    char request[NAME_MAX];
    struct data data;
    put_text("a.json", quoted(text));
    snprintf(request, sizeof request, "a.json%s", suffix);
    ASSERT_OK(open_input(request, &data));
    return data;
}

/* The dtype, and for each axis its length, or its offsets in brackets, and which entries it has. */
static const char *layout_of(const struct data *data)
{
    ASSERT_OK(data->kind == DATA_RAGGED);
    char *text = allocate(TEXT_SIZE), *at = stpcpy(text, dtype_name(data->source->dtype));
    int64_t lists = 1;
    for (int i = 0; i < data->nesting->rank; lists = data->nesting->axes[i++].count) {
        const struct nesting_axis *axis = &data->nesting->axes[i];
        ck_assert((axis->length == LENGTH_VARIES) == (axis->offsets != NULL));
        ck_assert_int_eq(nesting_start(axis, lists), axis->count);
        if (!axis->offsets)
            at += sprintf(at, " %" PRId64, axis->length);
        for (int64_t list = 0; axis->offsets && list <= lists; list++)
            at += sprintf(at, "%s%" PRId64 "%s", list ? "," : " [", axis->offsets[list],
                          list == lists ? "]" : "");
        for (int64_t entry = 0; axis->present && entry < axis->count; entry++)
            *at++ = axis->present[entry] ? '+' : '-';
    }
    ck_assert_int_eq(data->source->count, lists);
    return text;
}

static const struct {
    const char *text, *suffix, *layout;
} layouts[] = {
    {"[[1,2,3],[],[4,5]]", "", "int64 3 [0,3,3,5]"},
    {"[1]\n[]\n", "", "int64 2 [0,1,1]"},
    {"[null,true]", "", "bool 2-+"},
    {"[[1,null],[null,2.5]]", "", "float64 2 2+--+"},
    {"[[1],null,null,[2]]", "", "int64 4+--+ [0,1,1,1,2]"},
    {"[[[1]],[[2,3]]]", "", "int64 2 [0,1,2] [0,1,3]"},
    {"[[[1],[2]],[[3]]]", "", "int64 2 [0,2,3] [0,1,2,3]"},
    {"[null,[],[null],[[]],[[null,1]]]", "", "int64 5-++++ [0,0,0,1,2,3]-++ [0,0,0,2]-+"},
    {"[[],[[]]]", "", "float64 2 [0,0,1] [0,0]"},
    {"[null,null]", "", "float64 2--"},
    {"null null", ":u8", "uint8 2--"},
    {"[[],null]", "", "float64 2+- [0,0,0]"},
    {"[[null,1],[]]", ":f16", "float16 2 [0,2,2]-+"},
    {"[null,1,null,{'re':1,'im':2}]", "", "complex128 4-+-+"},
    {"[{'a':1},null,{},{'a':2},{}]", "#a", "int64 5+--+-"},
    {"{'a':[1]}\n{'a':[2],'b':[3]}\n{'a':[]}", "#b", "int64 3-+- [0,0,1,1]"},
    {"[{'a':[1,null],'b':[]},{'a':[2,3],'b':[4]}]", "#a", "int64 2 2+-++"},
};

START_TEST(describes_the_axes)
{
    struct data data = data_of(layouts[_i].text, layouts[_i].suffix);
    ck_assert_str_eq(layout_of(&data), layouts[_i].layout);
}
END_TEST

START_TEST(a_missing_value_is_zero_among_the_values)
{
    static const double expected[] = {0, 1, 0, 0, -0.0, 0, 2.5, 0};
    struct data data = data_of("[null,true,null,null,-0,null,2.5,null]", "");
    ck_assert_mem_eq(data.source->memory, expected, sizeof expected);
}
END_TEST

START_TEST(fields_share_offsets_and_stay_dense_if_they_can)
{
    struct data data = data_of("{'j':[{'a':1,'b':2}],'n':1}\n{'j':[],'n':2}", "");
    const struct data *fields = data.items[0].items;
    ck_assert_ptr_eq(fields[0].nesting->axes[1].offsets, fields[1].nesting->axes[1].offsets);
    ck_assert_int_eq(data.items[1].kind, DATA_DENSE);
}
END_TEST

static const struct {
    const char *text, *format, *expected;
} writings[] = {
    {"null", "json", "null\n"},
    {"{'a':null,'b':[[1],[]]}", "json", "{'a':null,'b':[[1],[]]}\n"},
    {"[null,[],[null],[[]],[[null,1],[2]]]", "json", "[null,[],[null],[[]],[[null,1],[2]]]\n"},
    {"[null,[],[[1],[]],[[2]]]", "jsonl", "null\n[]\n[[1],[]]\n[[2]]\n"},
    {"[1,null]", "jsonl", "1\nnull\n"},
    {"[[1,null],[null,4]]", "jsonl", "[1,null]\n[null,4]\n"},
    {"[[{'re':1,'im':2}],[null,3]]", "json",
     "[[{'re':1.0,'im':2.0}],[null,{'re':3.0,'im':0.0}]]\n"},
    {"{'j':[{'pt':5},null,{'eta':1}]}\n{'j':[]}\n{'j':null}\n{}\nnull\n{'j':[{'pt':7}]}", "json",
     "{'j':{'pt':[[5,null,null],[],null,null,null,[7]],"
     "'eta':[[null,null,1],[],null,null,null,[null]]}}\n"},
    {"[{'a':{'b':[1]}},{'a':null},{'a':{'c':2}},{}]", "json",
     "{'a':{'b':[[1],null,null,null],'c':[null,null,2,null]}}\n"},
    {"[[" TYPED("1") ",null," TYPED("2") "],null,[]]", "typed-json",
     "[[" TYPED("1") ",null," TYPED("2") "],null,[]]\n"},
};

START_TEST(writes)
{
    struct data data = data_of(writings[_i].text, "");
    ck_assert_str_eq(written(&data, writings[_i].format), quoted(writings[_i].expected));
}
END_TEST

START_TEST(writes_no_lists_at_all)
{
    struct data data = data_of("[[1],[]]", "");
    data.nesting = &(struct nesting){2, {{0}, {.length = LENGTH_VARIES, .offsets = &(int64_t){0}}}};
    ck_assert_str_eq(written(&data, "json"), "[]\n");
    ck_assert_str_eq(written(&data, "jsonl"), "");
}
END_TEST

START_TEST(strict_json_quotes_non_finite_floats)
{
    struct data data = data_of("[[NaN,null],[-Infinity]]", "");
    ck_assert_str_eq(written_with(&data, "json", (struct writing){.strict_json = true}),
                     quoted("[['NaN',null],['-Infinity']]\n"));
}
END_TEST

START_TEST(limits_the_rank)
{
    char *text = allocate(TEXT_SIZE);
    for (int rank = RANK_MAX; rank <= RANK_MAX + 1; rank++) {
        memset(text, '[', rank);
        memset(stpcpy(text + rank, "1,null],["), ']', rank);
        put_text("a.json", text);
        ASSERT_HOLDS(converted("a.json", "json"), rank == RANK_MAX ? text : "rank limit of 32");
    }
}
END_TEST

/* A seeded document, longer than the reader takes on one thread. */
static const struct sample {
    int rank, longest;
    int nulls; /* one entry in this many, or 0 */
} samples[] = {
    {0, 0, 3}, {1, 9, 0},  {1, 9, 7},     {1, 0, 50},   {1, 1, 2},
    {2, 4, 9}, {6, 3, 20}, {1, 60000, 0}, {2, 300, 40},
};

static uint64_t draw(uint64_t *state, uint64_t below)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (*state >> 33) % below;
}

static char *add_entry(char *at, const struct sample *sample, int rank, uint64_t *state)
{
    if (sample->nulls && draw(state, sample->nulls) == 0)
        return stpcpy(at, "null");
    if (rank == 0)
        return at + sprintf(at, "%d.5", (int)draw(state, 2000) - 1000);
    *at++ = '[';
    for (uint64_t left = draw(state, sample->longest + 1); left > 0; left--)
        at = stpcpy(add_entry(at, sample, rank - 1, state), left > 1 ? "," : "");
    return stpcpy(at, "]");
}

/* As it is written, in JSON or JSON Lines. */
static char *text_of(const struct sample *sample, bool lines)
{
    uint64_t state = 1;
    char *text = allocate(3 * (size_t)LONG_SIZE), *at = stpcpy(text, lines ? "" : "[");
    while (at - text < LONG_SIZE)
        at = stpcpy(add_entry(at, sample, sample->rank, &state), lines ? "\n" : ",");
    stpcpy(at - 1, lines ? "\n" : "]\n");
    return text;
}

static const char *with_blanks(const char *text)
{
    uint64_t state = 1;
    char *loose = allocate(3 * strlen(text) + 1), *at = loose;
    for (; *text; text++) {
        bool is_mark = strchr("[],", *text) != NULL;
        at = stpcpy(at, is_mark && draw(&state, 4) == 0 ? "\n" : "");
        *at++ = *text;
        at = stpcpy(at, is_mark && draw(&state, 4) == 0 ? " " : "");
    }
    return loose;
}

START_TEST(long_documents_come_back_on_any_number_of_threads)
{
    for (size_t i = 0; i < 2 * COUNT_OF(thread_counts); i++) {
        int threads = thread_counts[i / 2];
        bool lines = i % 2;
        restart(threads);
        const char *text = text_of(&samples[_i], lines);
        struct data data = data_of(threads == 2 ? with_blanks(text) : text, "");
        struct writing options = {.threads = threads};
        ASSERT_OK(strcmp(written_with(&data, lines ? "jsonl" : "json", options), text) == 0);
    }
}
END_TEST

START_TEST(finds_the_line_of_a_fault_on_any_number_of_threads)
{
    static const struct {
        const char *line, *message;
    } faults[] = {
        {"[1,]", "4: expected a value"},     {"[,1]", "2: expected a value"},
        {"[1 2]", "4: expected ',' or ']'"}, {"[[1]]", "2: the data mixes"},
        {"7", "1: the data mixes"},          {"[nul]", "2: expected a value"},
        {"[1]]]]", "4: expected a value"},   {"[1],[2]", "4: expected another value"},
        {"[1null]", "2: expected a value"},  {"[null[]]", "6: expected ',' or ']'"},
        {"[\x01]", "2: expected a value"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        restart(thread_counts[_i]);
        const char *text = text_of(&samples[2], true);
        const char *cut = strchr(text + LONG_SIZE - (i + 1) * (LONG_SIZE / 16), '\n') + 1;
        int line = 1;
        for (const char *at = text; at < cut; at++)
            line += *at == '\n';
        char *broken = allocate(2 * (size_t)LONG_SIZE), expected[TEXT_SIZE];
        sprintf(broken, "%.*s%s\n%s", (int)(cut - text), text, faults[i].line, cut);
        snprintf(expected, sizeof expected, "line %d, column %s", line, faults[i].message);
        put_text("a.json", broken);
        ASSERT_HOLDS(converted("a.json", "json"), expected);
    }
}
END_TEST

START_TEST(late_entries_decide_the_depth_and_the_dtype)
{
    restart(3);
    char *text = text_of(&samples[3], false);
    stpcpy(strchr(text, '\n') - 1, ",[[1,null],[]]]\n");
    struct data data = data_of(text, "");
    ck_assert_int_eq(data.nesting->rank, 3);
    ck_assert_int_eq(data.source->dtype, DTYPE_I64);
    ASSERT_OK(strcmp(written(&data, "json"), text) == 0);
}
END_TEST

START_TEST(stays_within_any_budget)
{
    put_text("a.json", text_of(&samples[5], false));
    restart(2);
    struct data data;
    for (budget.limit = 64 << 10; !open_input("a.json", &data); budget.limit += budget.limit / 8) {
        ASSERT_HOLDS(err.message, "out of memory");
        restart(2);
    }
    ck_assert_uint_gt(budget.limit, size_of_file("a.json"));
    ck_assert_uint_lt(budget.limit, 8 * size_of_file("a.json"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/json, ragged");
    TCase *tests = add_case(suite, "ragged");
    tcase_add_loop_test(tests, describes_the_axes, 0, COUNT_OF(layouts));
    tcase_add_test(tests, a_missing_value_is_zero_among_the_values);
    tcase_add_test(tests, fields_share_offsets_and_stay_dense_if_they_can);
    tcase_add_loop_test(tests, writes, 0, COUNT_OF(writings));
    tcase_add_test(tests, writes_no_lists_at_all);
    tcase_add_test(tests, strict_json_quotes_non_finite_floats);
    tcase_add_test(tests, limits_the_rank);
    tcase_add_loop_test(tests, long_documents_come_back_on_any_number_of_threads, 0,
                        COUNT_OF(samples));
    tcase_add_loop_test(tests, finds_the_line_of_a_fault_on_any_number_of_threads, 0,
                        COUNT_OF(thread_counts));
    tcase_add_test(tests, late_entries_decide_the_depth_and_the_dtype);
    tcase_add_test(tests, stays_within_any_budget);
    return suite;
}
