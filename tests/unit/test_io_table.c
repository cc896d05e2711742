/* The table that a terminal gets. */
#include "io_harness.h"

static const char *table_of_json(const char *text, int columns)
{
    struct data data;
    ASSERT_OK(inputs_parse_json(inputs, &(struct input_request){.path = "test"}, text, strlen(text),
                                &data, &err));
    return written_with(&data, "table", (struct writing){.columns = columns});
}

/* Element i is i. */
static bool read_count(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *error)
{
    (void)source, (void)error;
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)buffer)[i] = first + i;
    return true;
}

static const char *table_of_shape(struct shape shape, int columns)
{
    struct source source = {.dtype = DTYPE_I64, .count = shape_count(&shape), .read = read_count};
    struct data data = {.kind = DATA_DENSE, .source = &source, .shape = &shape};
    return written_with(&data, "table", (struct writing){.columns = columns});
}

static const struct {
    const char *json, *table;
} small[] = {
    {"2.5", "float64 ()\n2.5\n"},
    {"[[],[]]", "float64 (2, 0)\n"},
    {"[true,false]", "bool (2,)\ntrue  false\n"},
    {"[1,{\"re\":0,\"im\":-2}]", "complex128 (2,)\n1.0+0.0j  0.0-2.0j\n"},
    {"[[1.5,-20.25],[-300.125,NaN]]", "float64 (2, 2)\n"
                                      "[0]     1.5    -20.25\n"
                                      "[1]  -300.125  NaN\n"},
    {"[[[1],[2]],[[3],[40]]]", "int64 (2, 2, 1)\n"
                               "[0, 0]   1\n"
                               "[0, 1]   2\n"
                               "\n"
                               "[1, 0]   3\n"
                               "[1, 1]  40\n"},
    {"{\"mean\":3.0,\"off by\":[-2,1],\"w\":[[1,2]],\"r\":{\"n\":4}}", "record of 4 fields\n"
                                                                       "mean    float64 ()  3.0\n"
                                                                       "off by  int64 (2,)  -2  1\n"
                                                                       "w       int64 (1, 2)\n"
                                                                       "  [0]  1  2\n"
                                                                       "r       record of 1 field\n"
                                                                       "  n  int64 ()  4\n"},
    {"[1,null,3]", "?int64 (3,)\n1  null  3\n"},
    {"[[1.5,null],[null,20]]", "?float64 (2, 2)\n"
                               "[0]   1.5  null\n"
                               "[1]  null  20.0\n"},
    {"[[1.5,-20.25,3],[],null,[100,4],[null]]", "?float64 5 x ?var\n"
                                                "[0]  [  1.5  -20.25  3.0]\n"
                                                "[1]  []\n"
                                                "[2]  null\n"
                                                "[3]  [100.0    4.0]\n"
                                                "[4]  [ null]\n"},
    {"[[[1,2],[]],[],[null,[30]]]", "int64 3 x var x ?var\n"
                                    "[0, 0]  [ 1  2]\n"
                                    "[0, 1]  []\n"
                                    "[1]     []\n"
                                    "[2, 0]  null\n"
                                    "[2, 1]  [30]\n"},
    {"{\"n\":[7,null],\"j\":[[true],[]],\"z\":null}", "record of 3 fields\n"
                                                      "n  ?int64 (2,)  7  null\n"
                                                      "j  bool 2 x var\n"
                                                      "  [0]  [true]\n"
                                                      "  [1]  []\n"
                                                      "z  null\n"},
    {"{\"\\u001b[2J\\u009b\\u202e\xff\xc3\xbc\":1}",
     "record of 1 field\n\\x1b[2J\\u009b\\u202e\\xff\xc3\xbc  int64 ()  1\n"},
};

START_TEST(lays_out_small_results)
{
    ck_assert_str_eq(table_of_json(small[_i].json, 80), small[_i].table);
}
END_TEST

START_TEST(shows_only_the_edges_of_a_huge_tensor)
{
    const char *table = table_of_shape((struct shape){2, {100000, 100000}}, 60);
    ASSERT_HOLDS(table, "int64 (100000, 100000)\n"
                        "[    0]           0           1  ...       99998       99999\n");
    ASSERT_HOLDS(table, "999999\n...\n[99990]  9999000000");
    ASSERT_HOLDS(table, "[99999]  9999900000  9999900001  ...  9999999998  9999999999\n");
    ASSERT_HOLDS(table_of_shape((struct shape){1, {1000}}, 80), "[  9]    9\n...\n[990]  990\n");
}
END_TEST

START_TEST(elides_a_long_list)
{
    static const char item[] = "{\"dtype\":\"int8\",\"shape\":[],\"data\":[7]}\n";
    char *text = allocate(100 * sizeof item), *at = text;
    for (int i = 0; i < 100; i++)
        at = stpcpy(at, item);
    const char *table = table_of_json(text, 80);
    ASSERT_HOLDS(table, "list of 100 items\n[ 0]  int8 ()  7\n");
    ASSERT_HOLDS(table, "[ 9]  int8 ()  7\n...\n[90]  int8 ()  7\n");
}
END_TEST

START_TEST(fits_any_rank_on_a_screen_or_two)
{
    struct shape shape = {.rank = _i};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extent[axis] = shape.rank < 8 ? 70 : 3;
    for (int columns = 32; columns < 200; columns += 23) {
        int lines = 0;
        for (const char *at = table_of_shape(shape, columns); *at;
             at = strchr(at, '\n') + 1, lines++)
            ck_assert_int_le(strcspn(at, "\n"), columns);
        ck_assert_int_le(lines, 40);
    }
}
END_TEST

/* List i holds the numbers below i. */
START_TEST(elides_long_lists_and_many_rows)
{
    char *text = allocate(100 * 100 * 3), *at = text;
    for (int list = 0; list < 100; list++) {
        at = stpcpy(at, "[");
        for (int i = 0; i < list; i++)
            at += sprintf(at, i ? ",%d" : "%d", i);
        at = stpcpy(at, "]\n");
    }
    const char *table = table_of_json(text, 48);
    ASSERT_HOLDS(table, "int64 100 x var\n[ 0]  []\n[ 1]  [0]\n");
    ASSERT_HOLDS(table, "[ 7]  [0  1  2  3        4   5   6]\n"
                        "[ 8]  [0  1  2  3  ...   5   6   7]  8 values\n"
                        "[ 9]  [0  1  2  3  ...   6   7   8]  9 values\n"
                        "...\n"
                        "[90]  [0  1  2  3  ...  87  88  89]  90 values\n");
}
END_TEST

START_TEST(shows_null_at_the_edges_of_a_long_matrix)
{
    char *text = allocate(100 * sizeof "[99,null]"), *at = text;
    for (int i = 0; i < 100; i++)
        at += sprintf(at, i % 2 ? "[%d,null]" : "[null,%d]", i);
    ASSERT_HOLDS(table_of_json(text, 80), "[ 9]     9  null\n...\n[90]  null    90\n");
}
END_TEST

/* Each list but the innermost holds a null, a short list, and two like itself at its two ends. */
static char *add_tree(char *at, int rank, int branching)
{
    if (rank == 1)
        return stpcpy(at, "[-1.2345678901234567e-100,2.5,null,4,5,6,7,8,9]");
    at = stpcpy(add_tree(stpcpy(at, "["), rank - 1, branching - 1), ",null,[]");
    if (branching > 0)
        at = add_tree(stpcpy(at, ","), rank - 1, branching - 1);
    return stpcpy(at, "]");
}

START_TEST(fits_ragged_tensors_of_any_rank_on_a_screen_or_two)
{
    char *text = allocate(1 << 20);
    add_tree(text, _i, 6);
    for (int columns = 32; columns < 200; columns += 23) {
        const char *table = table_of_json(text, columns);
        int lines = 0;
        for (const char *at = table; *at; at = strchr(at, '\n') + 1, lines++)
            ck_assert_int_le(strcspn(at, "\n"), columns);
        ck_assert_int_le(lines, 48);
        ASSERT_HOLDS(table, "[-1.2345678901234567e-100 ");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/table");
    TCase *tests = add_case(suite, "table");
    tcase_add_loop_test(tests, lays_out_small_results, 0, COUNT_OF(small));
    tcase_add_test(tests, shows_only_the_edges_of_a_huge_tensor);
    tcase_add_test(tests, elides_a_long_list);
    tcase_add_loop_test(tests, fits_any_rank_on_a_screen_or_two, 0, RANK_MAX + 1);
    tcase_add_test(tests, elides_long_lists_and_many_rows);
    tcase_add_test(tests, shows_null_at_the_edges_of_a_long_matrix);
    tcase_add_loop_test(tests, fits_ragged_tensors_of_any_rank_on_a_screen_or_two, 2, RANK_MAX + 1);
    return suite;
}
