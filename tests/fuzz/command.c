/* The command's surroundings: its folder, environment and standard streams. */
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allowance.h"
#include "base/file.h"
#include "base/scratch_file.h"
#include "cli/status.h"
#include "guards.h"

enum { ARGUMENTS_MAX = 32, DESCRIPTORS_WATCHED = 8, SHOWN_SIZE = 2000 };

/* src/cli/main.c, with its main renamed. */
int tensq_main(int argc, char **argv);

static char scratch[PATH_MAX];
static int home = -1, folder = -1;
static bool traces;

_Noreturn void command_fail(const char *promise)
{
    dprintf(STDERR_FILENO, "broken: %s\nFUZZ_TRACE=1 shows the commands; their files are in %s\n",
            promise, scratch);
    abort();
}

static void require(bool holds, const char *promise)
{
    if (!holds)
        command_fail(promise);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

/* The command works one level down, so that even ".." is ours. */
static void make_scratch(void)
{
    snprintf(scratch, sizeof scratch, "%s/tensq-fuzz-XXXXXX", scratch_file_folder());
    home = open(".", O_RDONLY | O_DIRECTORY);
    require(home >= 0 && mkdtemp(scratch) && chdir(scratch) == 0 && mkdir("work", S_IRWXU) == 0 &&
                (folder = open("work", O_RDONLY | O_DIRECTORY)) >= 0 && fchdir(home) == 0,
            "the scratch folder can be made");
    atexit(remove_scratch);
}

void command_prepare(void)
{
    if (folder >= 0)
        return;
    make_scratch();
    traces = getenv("FUZZ_TRACE") != NULL;
    int output = memfd_create("output", 0);
    require(output >= 0 && dup2(output, STDOUT_FILENO) >= 0, "standard output can be captured");
    close(output);
    clearenv();
    setenv("TMPDIR", ".", true);
    setenv("TENSQ_MEMORY", "24M", true);
    setenv("TENSQ_ISA", "baseline", true);
    /* More would make coverage depend on timing. */
    setenv("TENSQ_THREADS", "1", true);
}

void command_put(const char *name, struct bytes content)
{
    unlinkat(folder, name, 0);
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    require(fd >= 0 && write(fd, content.start, content.size) == (ssize_t)content.size,
            "an input file can be written");
    close(fd);
}

void command_make_folder(const char *name)
{
    require(mkdirat(folder, name, S_IRWXU) == 0 || errno == EEXIST, "an input folder can be made");
}

static void feed(struct bytes piped)
{
    int ends[2];
    require(pipe2(ends, O_NONBLOCK) == 0 &&
                write(ends[1], piped.size ? piped.start : "", piped.size) == (ssize_t)piped.size &&
                dup2(ends[0], STDIN_FILENO) >= 0,
            "standard input can be filled");
    close(ends[0]);
    close(ends[1]);
}

static struct bytes take_output(void)
{
    struct stat status;
    require(fflush(stdout) == 0 && fstat(STDOUT_FILENO, &status) == 0, "the output has a size");
    char *text = calloc((size_t)status.st_size + 1, 1);
    require(text && pread(STDOUT_FILENO, text, (size_t)status.st_size, 0) == status.st_size &&
                ftruncate(STDOUT_FILENO, 0) == 0 && lseek(STDOUT_FILENO, 0, SEEK_SET) == 0,
            "the output can be read");
    return (struct bytes){text, (size_t)status.st_size};
}

/* A descriptor that is left open shows among the lowest that were free. */
static int count_open_from(int first)
{
    int count = 0;
    for (int fd = first; fd < first + DESCRIPTORS_WATCHED; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static struct outcome run_captured(int count, char **words)
{
    struct outcome outcome = {0};
    size_t length;
    FILE *usual = stderr, *messages = open_memstream(&outcome.message, &length);
    require(messages && fchdir(folder) == 0, "the command can start");
    allowance_renew();
    stderr = messages;
    outcome.status = tensq_main(count, words);
    stderr = usual;
    require(fclose(messages) == 0 && fchdir(home) == 0, "the fuzzer can go on");
    outcome.output = take_output();
    outcome.ran_out = allowance_is_spent() || strstr(outcome.message, "out of memory");
    return outcome;
}

struct outcome command_run(struct bytes piped, const char *const *arguments)
{
    char *words[ARGUMENTS_MAX + 1] = {"tensq"};
    int count = 1;
    for (; *arguments; arguments++)
        words[count++] = (char *)*arguments;
    for (int i = 0; traces && i < count; i++)
        fprintf(stderr, "%s'%s'%s", i ? "" : "$ ", words[i], i + 1 < count ? " " : "\n");
    feed(piped);
    int first_free = dup(STDIN_FILENO);
    close(first_free);
    int open_before = count_open_from(first_free);
    struct outcome outcome = run_captured(count, words);
    if (traces)
        fprintf(stderr, "%.*s%s? %d\n", SHOWN_SIZE, (const char *)outcome.output.start,
                outcome.message, outcome.status);
    require(count_open_from(first_free) == open_before, "every descriptor is closed");
    require(guards_bytes_held() == 0, "all memory goes back to the budget");
    const char *error = strstr(outcome.message, "tensq: error: ");
    require(outcome.status != STATUS_ERROR || (error && error[strlen("tensq: error: ")] != '\n'),
            "an error names its cause");
    require(!error || strstr(error, "tensq: error: internal fault") != error,
            "every plan passes the verifier");
    return outcome;
}

void outcome_free(struct outcome outcome)
{
    free((void *)outcome.output.start);
    free(outcome.message);
}

bool outcomes_agree(struct outcome a, struct outcome b)
{
    return a.ran_out || b.ran_out ||
           (a.status == b.status && a.output.size == b.output.size &&
            memcmp(a.output.start, b.output.start, a.output.size) == 0);
}
