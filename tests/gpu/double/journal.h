/* What the double tells a test: complaints on standard error, and totals in GPU_DOUBLE_LOG. */
#ifndef TENSQ_DOUBLE_JOURNAL_H
#define TENSQ_DOUBLE_JOURNAL_H

#include "calls.h"
#include "device.h"

/* The exit status of a process that leaked, or that the double could not serve. */
enum { JOURNAL_EXIT_STATUS = 70 };

/* Guarded by the driver's lock. */
extern struct totals {
    size_t launches, uploaded, downloaded, peak_memory;
    int device; /* of the context last retained, or -1 */
} totals;

void journal_count_launch(const struct kernel *kernel);

bool journal_knows(const char *call);

/* Counts a call, and returns whether it is the one that GPU_DOUBLE_FAIL names. */
bool journal_count(const char *call);

/* Prints a line that begins "gpu double: ", and returns `result`. */
driver_result journal_complain(driver_result result, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

_Noreturn void journal_give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory for the double's own records. */
void *journal_allocate(size_t size);

/* Appends the totals to the log, as one line of JSON. */
void journal_write(void);

#endif
