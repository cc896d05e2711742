/* Watching the stages of a run: --explain, --time, and progress on a terminal. */
#ifndef TENSQ_CLI_MONITOR_H
#define TENSQ_CLI_MONITOR_H

#include "cli/options.h"
#include "cli/progress.h"
#include "run/run.h"

struct monitor {
    struct observer observer;
    const struct options *options;
    const struct runner *runner;
    int stage_count;
    double run_start, stage_start; /* in seconds */
    struct progress progress;      /* to be stopped at the end */
};

void monitor_init(struct monitor *monitor, const struct options *options,
                  const struct runner *runner);

/* Starts the progress line, if there is a terminal for it. */
void monitor_show_progress(struct monitor *monitor);

/* Under --time, prints the time that something other than a stage has taken since the last. */
void monitor_mark(struct monitor *monitor, const char *what);

/* Under --time, prints the time of the whole run. */
void monitor_finish(struct monitor *monitor);

#endif
