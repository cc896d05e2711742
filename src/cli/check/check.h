/* A comparison with a golden: `tensq diff` and --expect. */
#ifndef TENSQ_CLI_CHECK_CHECK_H
#define TENSQ_CLI_CHECK_CHECK_H

#include "cli/calculation.h"
#include "compare/match.h"

struct check {
    struct calculation *c;
    const struct check_options *options;
    const char *title; /* the golden as it was typed */
    struct input_request golden;
    struct matcher matcher;
    bool is_of_folders, updated;
    bool error_is_listed; /* the run's error is that of a finding */
};

/* Call check_report even if this fails. */
bool check_begin(struct check *check, struct calculation *c, bool is_diff);

/* Compares the two files or folders of `tensq diff`. */
bool check_files(struct check *check);

/* Compares a program's result, and writes it in `format` if there is an -o. */
bool check_result(struct check *check, const struct format *format, struct value value);

/* Prints and writes the reports. `done` says whether all went well so far, and the result whether
 * it still does. */
bool check_report(struct check *check, bool done, bool *holds);

/* The same for a run that ends in a signal handler, with this error. */
void check_report_crash(void *check, const struct error *cause);

#endif
