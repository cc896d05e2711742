/* Outputs: replacing files whole, links, permissions, writing in place, and limits. */
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/sizes.h"
#include "io/output.h"
#include "io_harness.h"

enum { FILE_LIMIT = 40, MANY_FILES = 300, SIZE_LIMIT = 1 << 20 };

static struct outputs *create(bool fsync)
{
    struct outputs *outputs = outputs_create(&arena, fsync, 1, &err);
    ASSERT_OK(outputs != NULL);
    return outputs;
}

static bool put(struct outputs *outputs, const char *path, const char *text)
{
    struct output *output;
    return outputs_open(outputs, path, &output, &err) && output_print(output, text, &err) &&
           output_close(output, &err);
}

static size_t count_temporaries(void)
{
    glob_t found = {0};
    size_t count = glob(".tensq-*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static mode_t mode_of(const char *path)
{
    struct stat status = {0};
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

START_TEST(files_take_their_names_together)
{
    struct outputs *outputs = create(_i);
    put_text("a", "old");
    chmod("a", 0604);
    mode_t mask = umask(027);
    ASSERT_OK(put(outputs, "a", "new") && put(outputs, "b", "second"));
    umask(mask);
    ck_assert_str_eq(contents("a"), "old");
    ck_assert(access("b", F_OK) != 0 && count_temporaries() == 2);
    ASSERT_OK(outputs_commit(outputs, &err));
    ck_assert_str_eq(contents("a"), "new");
    ck_assert_str_eq(contents("b"), "second");
    ck_assert_uint_eq(mode_of("a"), S_IFREG | 0604);
    ck_assert_uint_eq(mode_of("b"), S_IFREG | 0640);
    ck_assert_uint_eq(count_temporaries(), 0);
}
END_TEST

START_TEST(nothing_is_left_without_a_commit)
{
    struct outputs *outputs = create(false);
    put_text("a", "old");
    ASSERT_OK(put(outputs, "a", "new"));
    if (_i)
        outputs_abandon(outputs);
    else
        restart(1);
    ck_assert_str_eq(contents("a"), "old");
    ck_assert_uint_eq(count_temporaries(), 0);
}
END_TEST

START_TEST(follows_links)
{
    struct outputs *outputs = create(false);
    ck_assert(mkdir("sub", S_IRWXU) == 0 && symlink("absent", "sub/dangling") == 0 &&
              symlink("sub/dangling", "link") == 0 && symlink("loop", "loop") == 0);
    ASSERT_OK(put(outputs, "link", "new"));
    ASSERT_FAILS(put(outputs, "sub/../sub/absent", ""), "the same file");
    ASSERT_FAILS(put(outputs, "loop", ""), "symbolic links");
    ASSERT_OK(outputs_commit(outputs, &err));
    ck_assert(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("sub/dangling")));
    ck_assert_str_eq(contents("sub/absent"), "new");
}
END_TEST

START_TEST(refuses_what_cannot_be_written)
{
    struct outputs *outputs = create(false);
    put_text("a", "old");
    chmod("a", 0444);
    ASSERT_FAILS(put(outputs, "a", ""), "a: cannot write: the file is read-only");
    ASSERT_FAILS(put(outputs, ".", ""), "it is a folder");
    ASSERT_FAILS(put(outputs, "no/a", ""), "no/a: cannot write");
    ASSERT_FAILS(put(outputs, "", ""), "cannot write");
    ASSERT_FAILS(put(outputs, "/dev/fd/999", ""), "/dev/fd/999: cannot write");
    ck_assert_uint_eq(count_temporaries(), 0);
}
END_TEST

START_TEST(writes_a_descriptor_in_place_and_only_on_closing)
{
    char path[NAME_MAX];
    put_text("a", "old ");
    int fd = open("a", _i ? O_WRONLY | O_APPEND : O_WRONLY);
    lseek(fd, _i ? 0 : 2, SEEK_SET);
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    struct output *output;
    ASSERT_OK(outputs_open(create(true), path, &output, &err) && output_print(output, "new", &err));
    ck_assert_str_eq(contents("a"), "old ");
    ASSERT_OK(output_close(output, &err));
    ck_assert_str_eq(contents("a"), _i ? "old new" : "olnew");
    ck_assert_int_eq(close(fd), 0);
}
END_TEST

START_TEST(writes_a_fifo_in_place_and_in_order)
{
    ck_assert_int_eq(mkfifo("fifo", S_IRWXU), 0);
    int fd = open("fifo", O_RDONLY | O_NONBLOCK);
    struct outputs *outputs = create(true);
    struct output *output;
    struct sink *sink;
    ASSERT_OK(outputs_open(outputs, "fifo", &output, &err) &&
              format_by_name("npy")->begin(output, DTYPE_U8, &(struct shape){1, {2}}, &sink, &err));
    ck_assert(sink->ordered && !output_is_terminal(output));
    ASSERT_OK(sink->write(sink, 0, BYTES("\1\2"), &err) && output_close(output, &err) &&
              outputs_commit(outputs, &err));
    char path[NAME_MAX];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    ck_assert_str_eq(converted(path, "json"), "[1,2]");
    ck_assert(S_ISFIFO(mode_of("fifo")));
}
END_TEST

START_TEST(the_open_file_limit_does_not_bound_outputs)
{
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILE_LIMIT, before.rlim_max});
    struct outputs *outputs = create(false);
    struct output *all[MANY_FILES];
    struct sink *sinks[MANY_FILES];
    char name[NAME_MAX];
    for (int i = 0; i < MANY_FILES; i++) {
        snprintf(name, sizeof name, "%d.npy", i);
        ASSERT_OK(outputs_open(outputs, name, &all[i], &err) &&
                  format_by_path(name)->begin(all[i], DTYPE_I32, &(struct shape){1, {2}}, &sinks[i],
                                              &err));
    }
    for (int32_t i = 0; i < MANY_FILES; i++)
        ASSERT_OK(!sinks[i]->ordered && sinks[i]->write(sinks[i], 1, &i, sizeof i, &err) &&
                  sinks[i]->write(sinks[i], 0, &(int32_t){-1}, sizeof i, &err) &&
                  output_close(all[i], &err));
    ASSERT_OK(outputs_commit(outputs, &err));
    ck_assert_str_eq(converted("0.npy", "json"), "[-1,0]");
    ck_assert_str_eq(converted("299.npy", "json"), "[-1,299]");
    setrlimit(RLIMIT_NOFILE, &before);
}
END_TEST

START_TEST(a_file_that_cannot_fit_fails_at_once)
{
    struct output *output;
    struct sink *sink;
    ASSERT_OK(outputs_open(create(false), "a.npy", &output, &err));
    struct shape huge = {1, {INT64_C(1) << 62}};
    ASSERT_FAILS(format_by_name("npy")->begin(output, DTYPE_U8, &huge, &sink, &err),
                 "a.npy: cannot write");
}
END_TEST

START_TEST(a_file_size_limit_is_an_error)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE_LIMIT, before.rlim_max});
    bool ok = put(create(false), "a", memset(allocate(SIZE_LIMIT + 2), 'x', SIZE_LIMIT + 1));
    setrlimit(RLIMIT_FSIZE, &before);
    ASSERT_FAILS(ok, "a: cannot write: File too large");
}
END_TEST

enum { FILLED_START = 1000, FILLED_SIZE = 3 * ASSEMBLY_BUFFERS_MAX * ASSEMBLY_SECTOR_SIZE / 2 };

/* Writes every other part of the skipped bytes, from part number `first` on. */
static bool fill_parts(struct output *output, const char *bytes, int64_t part, int first)
{
    for (int64_t at = FILLED_START + first * part; at < FILLED_SIZE; at += 2 * part)
        if (!output_fill(output, FILLED_START, FILLED_SIZE, at, bytes + at,
                         (size_t)size_min(part, FILLED_SIZE - at), &err))
            return false;
    return true;
}

static struct output *begin_filling(struct outputs *outputs, char **bytes)
{
    struct output *output;
    int64_t start;
    *bytes = allocate(FILLED_SIZE + 1);
    for (uint32_t i = 0; i < FILLED_SIZE; i++)
        (*bytes)[i] = (char)(1 + i * 2654435761U % 251);
    ASSERT_OK(outputs_open(outputs, "a", &output, &err) &&
              output_allocate(output, FILLED_SIZE, &err) &&
              output_write(output, *bytes, FILLED_START, &err) &&
              output_skip(output, FILLED_SIZE - FILLED_START, &start, &err));
    return output;
}

/* More sectors wait at once than there are buffers. */
START_TEST(parts_of_any_size_come_together)
{
    static const int64_t parts[] = {4093, ASSEMBLY_SECTOR_SIZE, ASSEMBLY_SECTOR_SIZE + 1, 700001};
    struct outputs *outputs = create(false);
    char *bytes;
    struct output *output = begin_filling(outputs, &bytes);
    ASSERT_OK(fill_parts(output, bytes, parts[_i], 1) && fill_parts(output, bytes, parts[_i], 0) &&
              output_close(output, &err) && outputs_commit(outputs, &err));
    ck_assert(memcmp(contents("a"), bytes, FILLED_SIZE) == 0);
}
END_TEST

START_TEST(a_part_that_never_comes_is_an_error)
{
    char *bytes;
    struct output *output = begin_filling(create(false), &bytes);
    ASSERT_OK(fill_parts(output, bytes, ASSEMBLY_SECTOR_SIZE, 0));
    ASSERT_FAILS(output_close(output, &err), "a part of the result is missing");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/outputs");
    TCase *tests = add_case(suite, "outputs");
    tcase_add_loop_test(tests, files_take_their_names_together, 0, 2);
    tcase_add_loop_test(tests, nothing_is_left_without_a_commit, 0, 2);
    tcase_add_test(tests, follows_links);
    tcase_add_test(tests, refuses_what_cannot_be_written);
    tcase_add_loop_test(tests, writes_a_descriptor_in_place_and_only_on_closing, 0, 2);
    tcase_add_test(tests, writes_a_fifo_in_place_and_in_order);
    tcase_add_test(tests, the_open_file_limit_does_not_bound_outputs);
    tcase_add_test(tests, a_file_that_cannot_fit_fails_at_once);
    tcase_add_test(tests, a_file_size_limit_is_an_error);
    tcase_add_loop_test(tests, parts_of_any_size_come_together, 0, 4);
    tcase_add_test(tests, a_part_that_never_comes_is_an_error);
    return suite;
}
