/* Long JSON documents: runs of numbers cut among threads, many rows, many keys, little memory. */
#include "io_harness.h"

enum { COUNT = 120000, SHIFTS = 16 };

static const int thread_counts[] = {1, 2, 7};

static const struct layout {
    const char *before, *after, *comma;
    int64_t rows, columns; /* of an item; 0 if there is no such axis */
    bool lines;
} layouts[] = {
    {"[", "]", ",", 0, 0, false},
    {"[", "]", " ,\r\n  ", 0, 3, false},
    {"[", "]", ", ", 5, 2, false},
    {"[", "]", ",", 1, 1, false},
    {"[", "]", ", ", 0, COUNT / 2, false},
    {"[", "]", ", ", 2, COUNT / 6, false},
    {"", "", ",", 0, 0, true},
    {"", "\n", ", ", 2, 3, true},
    {"{\"n\":[1],\"w\":[", "],\"z\":[2]}", ",", 0, 4, false},
};

/* The numbers are i * 1001, with ".5" if `fractions`. Number `odd_one` is `odd_text` instead. */
struct sample {
    const struct layout *layout;
    bool fractions;
    int shift;
    int64_t odd_one;
    const char *odd_text;
};

static int edges_at(const struct layout *layout, int64_t i)
{
    if (layout->columns == 0 || i % layout->columns != 0)
        return 0;
    return layout->rows && i / layout->columns % layout->rows == 0 ? 2 : 1;
}

/* Returns the request that reads it. */
static const char *put_sample(struct sample sample)
{
    const struct layout *layout = sample.layout;
    FILE *file = fopen("a.json", "w");
    fputs(layout->before, file);
    for (int64_t i = 0; i < COUNT; i++) {
        bool new_line = layout->lines && edges_at(layout, i) == edges_at(layout, 0);
        fprintf(file, "%s%.*s%*s",
                i == 0     ? ""
                : new_line ? "\n"
                           : layout->comma,
                edges_at(layout, i), "[[", i == COUNT / 3 ? sample.shift : 0, "");
        if (sample.odd_text && i == sample.odd_one)
            fputs(sample.odd_text, file);
        else
            fprintf(file, "%lld%s", (long long)i * 1001, sample.fractions ? ".5" : "");
        fprintf(file, "%.*s", edges_at(layout, i + 1), "]]");
    }
    fputs(layout->after, file);
    fclose(file);
    return *layout->before == '{' ? "a.json#w" : "a.json";
}

static double element(const struct data *data, int64_t i)
{
    return data->source->dtype == DTYPE_I64 ? (double)((const int64_t *)data->source->memory)[i]
                                            : ((const double *)data->source->memory)[i];
}

static void check_sample(struct sample sample, int threads, enum dtype dtype, double odd_value)
{
    const struct layout *layout = sample.layout;
    struct data data;
    restart(threads);
    ASSERT_OK(open_input(put_sample(sample), &data));
    ck_assert_int_eq(data.source->dtype, dtype);
    ck_assert_int_eq(data.shape->rank, 1 + edges_at(layout, 0));
    ck_assert_int_eq(data.shape->extent[data.shape->rank - 1],
                     layout->columns ? layout->columns : COUNT);
    ck_assert_int_eq(shape_count(data.shape), COUNT);
    ck_assert_int_eq(data.source->count, COUNT);
    for (int64_t i = 0; i < COUNT; i++) {
        double expected = sample.odd_text && i == sample.odd_one
                              ? odd_value
                              : (double)i * 1001 + (sample.fractions ? 0.5 : 0);
        ASSERT_OK(f64_to_bits(element(&data, i)) == f64_to_bits(expected));
    }
}

START_TEST(reads_on_any_number_of_threads)
{
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        struct sample sample = {&layouts[_i], .fractions = i % 2};
        check_sample(sample, thread_counts[i], sample.fractions ? DTYPE_F64 : DTYPE_I64, 0);
    }
}
END_TEST

/* Shifting the text moves the cuts between blocks through numbers, commas and brackets. */
START_TEST(reads_wherever_the_cuts_fall)
{
    check_sample((struct sample){&layouts[2], .fractions = true, .shift = _i}, 3, DTYPE_F64, 0);
}
END_TEST

START_TEST(one_late_value_decides_the_dtype)
{
    const struct layout *layout = &layouts[_i];
    check_sample((struct sample){layout, false, 0, COUNT - 2, "0.25"}, 3, DTYPE_F64, 0.25);
    check_sample((struct sample){layout, false, 0, COUNT / 2, "-0"}, 3, DTYPE_I64, 0);
    check_sample((struct sample){layout, true, 0, COUNT / 2, "\"Infinity\""}, 3, DTYPE_F64,
                 INFINITY);
}
END_TEST

START_TEST(fails_alike_on_any_number_of_threads)
{
    static const struct {
        const char *text, *message;
    } faults[] = {
        {"oops", "found 'oops'"}, {"1.5.5", "found '1.5.5'"}, {"nulls", "found 'nulls'"},
        {"[1]", "mixes"},         {"1,,2", "found ','"},      {"1}", "found '}'"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        int64_t place = COUNT - 1 - (int64_t)i * (COUNT / 7);
        const char *request =
            put_sample((struct sample){&layouts[_i], true, 0, place, faults[i].text});
        struct data data;
        restart(1);
        ASSERT_FAILS(open_input(request, &data), faults[i].message);
        struct error alone = err;
        restart(5);
        ASSERT_FAILS(open_input(request, &data), alone.message);
    }
}
END_TEST

START_TEST(finds_one_long_row)
{
    static const struct layout rows = {"", "\n", ",", 0, 3, true};
    struct data data;
    restart(4);
    ASSERT_OK(open_input(put_sample((struct sample){&rows, true, 0, 90001, "1,2"}), &data) &&
              data.kind == DATA_RAGGED);
    ck_assert_int_eq(data.nesting->axes[0].count, COUNT / 3);
    for (int64_t row = 0; row <= COUNT / 3; row++)
        ASSERT_OK(data.nesting->axes[1].offsets[row] == 3 * row + (row > 30000));
    ck_assert(element(&data, COUNT) == (COUNT - 1) * 1001.0 + 0.5);
}
END_TEST

static void put_members(const char *before, const char *member, const char *comma,
                        const char *after)
{
    FILE *file = fopen("a.json", "w");
    for (int i = 0; i < COUNT; i++) {
        fputs(i ? comma : before, file);
        for (const char *at = member; *at; at++)
            if (*at == '#')
                fprintf(file, "%d", i);
            else
                fputc(*at, file);
    }
    fputs(after, file);
    fclose(file);
}

/* Anything quadratic in these would run into the timeout. */
START_TEST(reads_many_rows_and_many_keys)
{
    struct data data;
    put_members("", "{\"id\":#,\"name\":\"row #\",\"only #\":1}", "\n", "");
    ASSERT_OK(open_input("a.json", &data) && data.items);
    ck_assert_uint_eq(data.count, COUNT + 2);
    ck_assert(element(&data.items[0], COUNT - 1) == COUNT - 1);
    ck_assert_int_eq(data.items[2].kind, DATA_RAGGED);
    ck_assert_int_eq(data.items[COUNT + 1].kind, DATA_UNUSABLE);
    ASSERT_HOLDS(data.items[COUNT + 1].reason, "'only 119999' is missing from 119999 of 120000");
    restart(1);
    ASSERT_HOLDS(converted("a.json#only 119998", "json"), ",null,1,null]");
    restart(1);
    put_members("{", "\"key #\":\"text\"", ",", ",\"last\":[1]}");
    ck_assert_str_eq(converted("a.json#last", "json"), "[1]");
    put_members("{", "\"key #\":#", ",", ",\"key 7\":0}");
    ASSERT_FAILS(open_input("a.json", &data), "duplicate key \"key 7\"");
}
END_TEST

START_TEST(stays_within_any_budget)
{
    put_members("[", "{\"a\":[#,0.5]}", ",", "]");
    struct data data;
    for (budget.limit = 64 << 10; !open_input("a.json", &data); budget.limit += budget.limit / 4) {
        ASSERT_HOLDS(err.message, "out of memory");
        restart(1);
    }
    ck_assert_uint_lt(budget.limit, size_of_file("a.json") / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/json, long");
    TCase *tests = add_case(suite, "long");
    tcase_add_loop_test(tests, reads_on_any_number_of_threads, 0, COUNT_OF(layouts));
    tcase_add_loop_test(tests, reads_wherever_the_cuts_fall, 0, SHIFTS);
    tcase_add_loop_test(tests, one_late_value_decides_the_dtype, 0, COUNT_OF(layouts));
    tcase_add_loop_test(tests, fails_alike_on_any_number_of_threads, 0, COUNT_OF(layouts));
    tcase_add_test(tests, finds_one_long_row);
    tcase_add_test(tests, reads_many_rows_and_many_keys);
    tcase_add_test(tests, stays_within_any_budget);
    return suite;
}
