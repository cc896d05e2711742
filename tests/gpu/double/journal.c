/* Counting calls, choosing the one that fails, and reporting. */
#include "journal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "settings.h"

enum { LINE_SIZE = 512 };

struct totals totals = {.device = -1};

#define TALLY(field, symbol, parameters) {#symbol, 0},
static struct tally {
    const char *name;
    size_t count;
} tallies[] = {EACH_DOUBLE_CALL(TALLY){NULL, 0}};

static uint64_t kernels_run; /* a bit for each of device_kernels */
static size_t call_count;
static const char *failed_call = "";

static struct tally *find_tally(const char *call)
{
    struct tally *tally = tallies;
    while (tally->name && strcmp(tally->name, call) != 0)
        tally++;
    return tally;
}

bool journal_knows(const char *call)
{
    return find_tally(call)->name != NULL;
}

bool journal_count(const char *call)
{
    size_t of_name = ++find_tally(call)->count;
    call_count++;
    bool fails = *settings.failing_name ? strcmp(call, settings.failing_name) == 0 &&
                                              of_name == settings.failing_number
                                        : call_count == settings.failing_number;
    if (fails)
        failed_call = call;
    return fails;
}

void journal_count_launch(const struct kernel *kernel)
{
    totals.launches++;
    kernels_run |= UINT64_C(1) << (kernel - device_kernels);
}

static void print_line(const char *format, va_list arguments)
{
    char line[LINE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "gpu double: %s\n", line);
}

driver_result journal_complain(driver_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return result;
}

void journal_give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(JOURNAL_EXIT_STATUS);
}

void *journal_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        journal_give_up("the host is out of memory");
    return memory;
}

void journal_write(void)
{
    if (!settings.log)
        return;
    FILE *log = fopen(settings.log, "a");
    if (!log)
        journal_give_up("cannot append to %s", settings.log);
    fprintf(log,
            "{\"device\": %d, \"launches\": %zu, \"uploaded\": %zu, \"downloaded\": %zu, "
            "\"peak_memory\": %zu, \"failed\": \"%s\", \"calls\": {",
            totals.device, totals.launches, totals.uploaded, totals.downloaded, totals.peak_memory,
            failed_call);
    for (const struct tally *tally = tallies; tally->name; tally++)
        fprintf(log, "%s\"%s\": %zu", tally == tallies ? "" : ", ", tally->name, tally->count);
    fputs("}, \"kernels\": \"", log);
    for (int i = 0; device_kernels[i].name; i++)
        if (kernels_run >> i & 1)
            fprintf(log, " %s", device_kernels[i].name);
    fputs("\"}\n", log);
    fclose(log);
}
