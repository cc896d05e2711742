/* What the tests of src/io share: a scratch folder for each test, results made from what was read,
 * and checks that go from a request, through a reader and a writer, to text. */
#ifndef TENSQ_TESTS_IO_HARNESS_H
#define TENSQ_TESTS_IO_HARNESS_H

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scratch_file.h"
#include "base/sizes.h"
#include "io/inputs.h"
#include "io/outputs.h"
#include "show/formats.h"
#include "suite.h"

enum { TIMEOUT_SECONDS = 300, OPEN_FOLDERS = 8, POUR_COUNT = 7 };

static struct budget budget;
static struct arena arena;
static struct error err;
static struct inputs *inputs;
static char folder[PATH_MAX];
static int home;

/* A literal that may hold NUL bytes, as two arguments. */
#define BYTES(literal) (literal), sizeof(literal) - 1

/* Unlike ck_assert, this costs nothing when it passes, and analysers see that it does not return.
 */
#define ASSERT_OK(call)                                 \
    do {                                                \
        if (!(call)) {                                  \
            ck_abort_msg("%s: %s", #call, err.message); \
            abort();                                    \
        }                                               \
    } while (0)
#define ASSERT_HOLDS(text, part)                                                              \
    do {                                                                                      \
        const char *whole_text = (text);                                                      \
        ck_assert_msg(strstr(whole_text, part), "no \"%s\" in \"%.999s\"", part, whole_text); \
    } while (0)
#define ASSERT_FAILS(call, part)                                       \
    do {                                                               \
        ck_assert_msg(!(call), "no error, but expected \"%s\"", part); \
        ASSERT_HOLDS(err.message, part);                               \
    } while (0)

/* Forgets all inputs, and checks that they have given back their memory. */
static inline void restart(int threads)
{
    arena_release(&arena);
    ck_assert_uint_eq(budget.used, 0);
    inputs = inputs_create(&arena, threads, &err);
    ASSERT_OK(inputs != NULL);
}

static inline void enter_folder(void)
{
    budget.limit = SIZE_MAX;
    arena.budget = &budget;
    restart(1);
    home = open(".", O_RDONLY);
    snprintf(folder, sizeof folder, "%s/tensq-test-XXXXXX", scratch_file_folder());
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline void leave_folder(void)
{
    arena_release(&arena);
    ck_assert(fchdir(home) == 0 && close(home) == 0);
    ck_assert(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0);
    ck_assert_uint_eq(budget.used, 0);
}

static inline TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tests);
    return tests;
}

static inline void *allocate(size_t size)
{
    void *bytes = arena_alloc(&arena, size, 1, &err);
    if (!bytes)
        abort();
    return bytes;
}

/* A copy with " for each '. */
static inline const char *quoted(const char *text)
{
    char *copy = allocate(strlen(text) + 1);
    for (size_t i = 0; text[i]; i++)
        copy[i] = text[i] == '\'' ? '"' : text[i];
    return copy;
}

static inline void put_bytes(const char *path, const void *bytes, size_t size)
{
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    ASSERT_OK(file_write(fd, path, 0, bytes, size, &err));
    close(fd);
}

static inline void put_text(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

static inline size_t size_of_file(const char *path)
{
    struct stat status = {0};
    ck_assert_msg(stat(path, &status) == 0, "there is no %s", path);
    return (size_t)status.st_size;
}

/* With a NUL after it. */
static inline char *contents(const char *path)
{
    size_t size = size_of_file(path);
    char *bytes = allocate(size + 1);
    int fd = open(path, O_RDONLY);
    ASSERT_OK(file_read(fd, path, 0, bytes, size, &size, &err));
    close(fd);
    return bytes;
}

/* The path of a pipe that a child process fills. */
static inline const char *pipe_of(const void *bytes, size_t size)
{
    int ends[2] = {0};
    ck_assert_int_eq(pipe(ends), 0);
    if (fork() == 0) {
        close(ends[0]);
        _exit(!file_write(ends[1], "pipe", FILE_IN_ORDER, bytes, size, &err));
    }
    close(ends[1]);
    char *path = allocate(NAME_MAX);
    snprintf(path, NAME_MAX, "/dev/fd/%d", ends[0]);
    return path;
}

static inline bool open_input(const char *text, struct data *data)
{
    struct input_request request;
    *data = (struct data){0};
    return input_request_parse(&arena, text, &request, &err) &&
           inputs_open(inputs, &request, data, &err);
}

/* Fails as arithmetic on text would. */
static inline bool holds_numbers(const struct data *data)
{
    const struct dictionary *text = data->dictionary;
    return !text || error_set(&err, "%s", text->reason) ||
           (text->hint && error_hint(&err, "%s", text->hint));
}

/* Text becomes its codes, and an unusable part a string that holds its reason. Fortran order is not
 * undone. */
static inline struct result result_of(const struct data *data)
{
    struct result result = {.key = data->key, .handle = data, .count = (int64_t)data->count};
    if (data->kind == DATA_DENSE) {
        result.dtype = data->source->dtype;
        result.shape = *data->shape;
        result.elements = data->source->memory;
    } else if (data->kind == DATA_RAGGED) {
        result.kind = RESULT_RAGGED;
        result.dtype = data->source->dtype;
        result.elements = data->source->memory;
        result.nesting = data->nesting;
    } else if (data->kind == DATA_NULL) {
        result.kind = RESULT_NULL;
    } else if (data->kind == DATA_UNUSABLE || data->kind == DATA_STRING) {
        result.kind = RESULT_STRING;
        result.text = data->text ? data->text : data->reason;
    } else {
        result.kind = data->kind == DATA_LIST ? RESULT_LIST : RESULT_RECORD;
    }
    return result;
}

static inline bool produce_item(struct producer *producer, const struct result *parent,
                                int64_t index, struct result *item, struct error *error)
{
    (void)producer, (void)error;
    *item = result_of(&((const struct data *)parent->handle)->items[index]);
    return true;
}

/* In short runs, into exactly the room that the sink asks for. */
static inline bool pour_one(const struct result *tensor, struct sink *sink, struct error *error)
{
    struct source *source = ((const struct data *)tensor->handle)->source;
    struct complex128 elements[POUR_COUNT];
    bool ok = true;
    for (int64_t first = 0; ok && first < source->count; first += POUR_COUNT) {
        int64_t count = size_min(POUR_COUNT, source->count - first);
        char *text = sink->encode ? malloc(count * sink->encoded_size) : NULL;
        ok = source_read(source, first, count, elements, error) &&
             (text ? sink->write(sink, first, text,
                                 sink->encode(sink, first, count, elements, text), error)
                   : sink->write(sink, first, elements, count * dtype_size(source->dtype), error));
        free(text);
    }
    return ok;
}

/* Last first, because nothing promises an order. */
static inline bool pour(struct producer *producer, const struct pouring *pourings, size_t count,
                        struct error *error)
{
    (void)producer;
    while (count-- > 0)
        if (!pour_one(pourings[count].tensor, pourings[count].sink, error))
            return false;
    return true;
}

static inline bool produce_edges(struct producer *producer, const struct result *tensor,
                                 const struct shape *kept, void *elements, struct error *error)
{
    (void)producer;
    struct source *source = ((const struct data *)tensor->handle)->source;
    for (int64_t i = 0; i < shape_count(kept); i++) {
        int64_t index = 0;
        for (int axis = 0; axis < kept->rank; axis++) {
            int64_t count = kept->extent[axis], extent = tensor->shape.extent[axis];
            int64_t at = i / shape_count_between(kept, axis + 1, kept->rank) % count;
            index = index * extent + (at < (count + 1) / 2 ? at : extent - count + at);
        }
        if (!source_read(source, index, 1, (char *)elements + i * dtype_size(source->dtype), error))
            return false;
    }
    return true;
}

/* Writes the data to the file "out" and returns that. `options` gives the rest of the writing. */
static inline const char *written_with(const struct data *data, const char *name,
                                       struct writing options)
{
    const struct format *format = output_format_by_name(name);
    struct producer producer = {.item = produce_item, .pour = pour, .edges = produce_edges};
    struct result result = result_of(data);
    struct outputs *outputs = outputs_create(&arena, false, 1, &err);
    struct output *output = NULL;
    struct sink *sink = NULL;
    options.arena = &arena;
    options.producer = &producer;
    unlink("out");
    ASSERT_OK(outputs && outputs_open(outputs, "out", &output, &err) &&
              (format->write ? format->write(output, &result, &options, &err)
                             : format->begin(output, result.dtype, &result.shape, &sink, &err) &&
                                   pour_one(&result, sink, &err)) &&
              output_close(output, &err) && outputs_commit(outputs, &err));
    return contents("out");
}

static inline const char *written(const struct data *data, const char *name)
{
    return written_with(data, name, (struct writing){0});
}

/* What a request reads as, in a text format, without the last line end; or else its error. */
static inline const char *converted(const char *request, const char *format)
{
    struct data data;
    if (!open_input(request, &data))
        return err.message;
    char *text = (char *)written(&data, format);
    if (*text)
        text[strlen(text) - 1] = '\0';
    return text;
}

#endif
