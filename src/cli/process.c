/* The standard streams, the heap and the stack. */
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/file.h"
#include "cli/report.h"
#include "cli/status.h"

/* Linux's default, under which the deepest programs and files are tested. */
enum { STACK_SIZE = 8 << 20 };

/* A file that took the number of a closed standard stream would be read as input, or have messages
 * written into it. The substitute is opened the wrong way round, so that using it still fails. */
static bool hold_closed_streams(struct error *err)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return error_set(err, "/dev/null: cannot open: %s", strerror(errno));
    return true;
}

/* Without this the C library gives back the pages of each small plan, and the next faults them in
 * again. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, BUDGET_MAPPED_SIZE);
    mallopt(M_TRIM_THRESHOLD, BUDGET_MAPPED_SIZE);
}

static ssize_t write_waiting(void *stream, const char *bytes, size_t size)
{
    struct error ignored;
    return file_write(fileno(stream), "", FILE_IN_ORDER, bytes, size, &ignored) ? (ssize_t)size : 0;
}

/* The C library would drop what a non-blocking stream does not take at once. Its flag is shared
 * with other processes, and so is left alone. */
static bool make_patient(FILE **stream, int fd, int buffering, struct error *err)
{
    if (!(fcntl(fd, F_GETFL) & O_NONBLOCK))
        return true;
    FILE *patient = fopencookie(*stream, "w", (cookie_io_functions_t){.write = write_waiting});
    if (!patient)
        return error_set(err, "out of memory");
    setvbuf(patient, NULL, buffering, BUFSIZ);
    *stream = patient;
    return true;
}

bool process_prepare(struct error *err)
{
    keep_freed_memory();
    return hold_closed_streams(err) && make_patient(&stdout, STDOUT_FILENO, _IOLBF, err) &&
           make_patient(&stderr, STDERR_FILENO, _IONBF, err);
}

struct main_call {
    int (*run)(int argc, char **argv);
    int argc, status;
    char **argv;
    sigset_t blocked;
};

static void *enter(void *argument)
{
    struct main_call *call = argument;
    pthread_sigmask(SIG_SETMASK, &call->blocked, NULL);
    call->status = call->run(call->argc, call->argv);
    return NULL;
}

/* A hard limit cannot be raised, but does not bind a new thread. That then gets all signals. */
int process_call_with_stack(int (*run)(int argc, char **argv), int argc, char **argv)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= STACK_SIZE)
        return run(argc, argv);
    struct main_call call = {run, argc, STATUS_ERROR, .argv = argv};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &call.blocked);
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(&thread, &attributes, enter, &call);
    pthread_attr_destroy(&attributes);
    if (failure == 0) {
        pthread_join(thread, NULL);
        return call.status;
    }
    struct error err;
    error_set(&err, "the stack limit is below 8 MiB, and no thread can have that: %s",
              strerror(failure));
    error_hint(&err, "raise it with ulimit -s 8192");
    report_error(&err);
    return STATUS_ERROR;
}
