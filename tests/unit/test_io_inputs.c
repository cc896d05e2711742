/* Requests, the choice of format, and inputs as files: limits, identity and changes. */
#include <sys/resource.h>

#include "base/threads.h"
#include "io_harness.h"

enum { FILE_LIMIT = 40, MANY_FILES = 200, READERS = 16, LARGE_COUNT = 5000 };

START_TEST(splits_a_request)
{
    struct input_request request;
    put_text("a#b.json", "1");
    put_text("c:f32", "1");
    ASSERT_OK(input_request_parse(&arena, "a#b.json#w:0#x:bf16:-1x4", &request, &err));
    ck_assert_str_eq(request.path, "a#b.json");
    ck_assert_str_eq(request.member, "w:0#x");
    ck_assert(request.has_dtype && request.dtype == DTYPE_BF16 && request.has_shape);
    ck_assert_str_eq(shape_text(&request.shape).text, "(-1, 4)");
    ASSERT_OK(input_request_parse(&arena, "c:f32", &request, &err));
    ck_assert(strcmp(request.path, "c:f32") == 0 && !request.has_dtype);
    ASSERT_OK(input_request_parse(&arena, "-#a:float8_e5m2", &request, &err));
    ck_assert(strcmp(request.path, "-") == 0 && request.dtype == DTYPE_E5M2);
}
END_TEST

START_TEST(explains_a_bad_request)
{
    struct data data;
    put_text("a.json", "{\"weight\": 1}");
    ASSERT_FAILS(open_input("a.json:flaot32", &data), "'flaot32' is not a dtype");
    ASSERT_HOLDS(err.hint, "float32");
    ASSERT_FAILS(open_input("a.json:f32:-1x-1", &data), "not a shape");
    ASSERT_FAILS(open_input("a.json:f32:2,3", &data), "not a shape");
    ASSERT_FAILS(open_input("a.json:f32:1", &data), "holds a record");
    ASSERT_FAILS(open_input("a.json#wieght", &data), "no member 'wieght'");
    ASSERT_HOLDS(err.hint, "weight");
    ASSERT_FAILS(open_input("missing.npy:f32", &data), "missing.npy: cannot open");
    ASSERT_FAILS(open_input(".", &data), "is a folder");
}
END_TEST

static const struct {
    const char *path, *bytes;
    size_t size;
    const char *outcome;
} contents_by_name[] = {
    {"a", BYTES(" [1]\n[2]"), "[[1],[2]]"},
    {"a.txt", BYTES("\xef\xbb\xbf-1.5\n"), "-1.5"},
    {"a.JSON", BYTES("1 2"), "[1,2]"},
    {"a.npy", BYTES("[3]"), "[3]"},
    {"a.npy", BYTES("junk"), "not an .npy file"},
    {"a", BYTES("1\n2\n"), "[1,2]"},
    {"a", BYTES(""), "a: the input is empty"},
    {"a", BYTES("\r\n"), "a: the input is empty"},
    {"a.CSV", BYTES("1"), "[1]"},
    {"a", BYTES("PK\3\4"), "zip archive"},
    {"a", BYTES("\2\0\0\0\0\0\0\0{}"), "{}"},
    {"a", BYTES("\1\0\2\0"), "neither UTF-8 text nor"},
    {"a.json", BYTES("\xff\xfe[\0]\0"), "UTF-16"},
    {"a.json", BYTES("[\0]\0"), "NUL byte"},
};

START_TEST(chooses_the_format)
{
    put_bytes(contents_by_name[_i].path, contents_by_name[_i].bytes, contents_by_name[_i].size);
    ASSERT_HOLDS(converted(contents_by_name[_i].path, "json"), contents_by_name[_i].outcome);
}
END_TEST

START_TEST(refuses_a_pipe_given_twice)
{
    struct data data;
    const char *path = pipe_of(BYTES("[1]"));
    ASSERT_OK(open_input(path, &data));
    ASSERT_FAILS(open_input(path, &data), "given twice");
}
END_TEST

/* An .npy file of sevens that is too large to be read whole. */
static const char *make_large_file(size_t *size)
{
    char *text = allocate(2 * LARGE_COUNT + 1);
    for (int i = 0; i < LARGE_COUNT; i++)
        memcpy(text + 2 * i, BYTES("7\n"));
    struct data data;
    ASSERT_OK(inputs_parse_json(inputs, &(struct input_request){.path = "sevens"}, text,
                                strlen(text), &data, &err));
    const char *bytes = written(&data, "npy");
    *size = size_of_file("out");
    return bytes;
}

static bool reads_seven(struct source *source, struct error *error)
{
    int64_t last = 0;
    return source_read(source, LARGE_COUNT - 1, 1, &last, error) && last == 7;
}

START_TEST(reads_redirected_input_from_its_offset)
{
    size_t size;
    const char *bytes = make_large_file(&size);
    put_text("a", "12345678");
    int fd = open("a", O_RDWR), standard = dup(STDIN_FILENO);
    ASSERT_OK(file_write(fd, "a", 8, bytes, size, &err));
    lseek(fd, 8, SEEK_SET);
    dup2(fd, STDIN_FILENO);
    struct data data;
    ASSERT_OK(open_input("-", &data) && data.source && reads_seven(data.source, &err));
    const int64_t *mapped = data.source->map(data.source);
    ck_assert(!data.source->sequential && mapped && mapped[0] == 7);
    dup2(standard, STDIN_FILENO);
}
END_TEST

struct many {
    struct source *sources[MANY_FILES];
    atomic_int read;
};

static void read_all(void *context, int thread)
{
    (void)thread;
    struct many *many = context;
    struct error error;
    for (int i = 0; i < MANY_FILES; i++)
        many->read += reads_seven(many->sources[i], &error);
}

START_TEST(the_open_file_limit_does_not_bound_inputs)
{
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILE_LIMIT, before.rlim_max});
    restart(1);
    size_t size;
    const char *bytes = make_large_file(&size);
    struct many many = {0};
    char name[NAME_MAX];
    for (int i = 0; i < MANY_FILES; i++) {
        struct data data;
        snprintf(name, sizeof name, "%d.npy", i);
        put_bytes(name, bytes, size);
        ASSERT_OK(open_input(name, &data) && data.source);
        many.sources[i] = data.source;
    }
    threads_run(READERS, read_all, &many);
    ck_assert_int_eq(many.read, READERS * MANY_FILES);
    ASSERT_OK(inputs_verify(inputs, &err));

    ck_assert_int_eq(rename("out", name), 0);
    ASSERT_FAILS(reads_seven(many.sources[MANY_FILES - 1], &err), "changed");
    ASSERT_FAILS(inputs_verify(inputs, &err), name);
    setrlimit(RLIMIT_NOFILE, &before);
}
END_TEST

START_TEST(notices_a_file_that_shrinks)
{
    size_t size;
    struct data data;
    make_large_file(&size);
    ASSERT_OK(open_input("out", &data) && data.source);
    ck_assert_int_eq(truncate("out", (off_t)size - 1), 0);
    ASSERT_FAILS(reads_seven(data.source, &err), "out: the file changed");
    ASSERT_FAILS(inputs_verify(inputs, &err), "out: the file changed");
}
END_TEST

START_TEST(notices_a_new_modification_time)
{
    put_text("a.json", "1");
    ck_assert_str_eq(converted("a.json", "json"), "1");
    ASSERT_OK(inputs_verify(inputs, &err));
    utimensat(AT_FDCWD, "a.json", (struct timespec[]){{1, 0}, {1, 0}}, 0);
    ASSERT_FAILS(inputs_verify(inputs, &err), "a.json: the file changed");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/inputs");
    TCase *tests = add_case(suite, "inputs");
    tcase_add_test(tests, splits_a_request);
    tcase_add_test(tests, explains_a_bad_request);
    tcase_add_loop_test(tests, chooses_the_format, 0, COUNT_OF(contents_by_name));
    tcase_add_test(tests, refuses_a_pipe_given_twice);
    tcase_add_test(tests, reads_redirected_input_from_its_offset);
    tcase_add_test(tests, the_open_file_limit_does_not_bound_inputs);
    tcase_add_test(tests, notices_a_file_that_shrinks);
    tcase_add_test(tests, notices_a_new_modification_time);
    return suite;
}
