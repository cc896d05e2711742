/* The observer that prints plans, times and progress. */
#include "cli/monitor.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "cli/explain.h"
#include "plan/cost.h"

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Arithmetic on the program's own numbers is not worth a line. */
static bool is_trivial(const struct monitor *monitor, const struct stage *stage)
{
    return !stage_load(stage, 0) && stage->sections[SECTION_MAIN]->domain.rank == 0 &&
           !monitor->runner->explains;
}

static void begin_stage(struct observer *observer, const struct stage *stage)
{
    struct monitor *monitor = (struct monitor *)observer;
    if (is_trivial(monitor, stage))
        return;
    progress_resume(&monitor->progress, ++monitor->stage_count);
    monitor->stage_start = now();
    if (!monitor->options->explain)
        return;
    printf("stage %d on %s: ", monitor->stage_count, monitor->runner->executor->name);
    explain_tasks(stdout, stage->sections[SECTION_MAIN]);
    puts(monitor->runner->explains ? "" : "; run now, as the rest depends on it");
    explain_stage(stdout, stage);
}

static void note_progress(struct observer *observer, double fraction)
{
    ((struct monitor *)observer)->progress.fraction = fraction;
}

static void end_stage(struct observer *observer, const struct stage *stage, int threads)
{
    struct monitor *monitor = (struct monitor *)observer;
    if (is_trivial(monitor, stage))
        return;
    progress_pause(&monitor->progress);
    if (!monitor->options->time)
        return;
    double end = now(), seconds = end - monitor->stage_start;
    double read = cost_stage_bytes(stage, false, true),
           written = cost_stage_bytes(stage, true, true);
    fprintf(
        stderr,
        "tensq: stage %d: %.2f ms, %.1f MB in, %.1f MB out, %.2f GB/s, on %s with %d thread%s\n",
        monitor->stage_count, seconds * 1e3, read * 1e-6, written * 1e-6,
        (read + written) * 1e-9 / seconds, monitor->runner->executor->name, threads,
        threads == 1 ? "" : "s");
    monitor->stage_start = end;
}

void monitor_mark(struct monitor *monitor, const char *what)
{
    double time = now();
    if (monitor->options->time) {
        progress_pause(&monitor->progress);
        fprintf(stderr, "tensq: %s: %.2f ms\n", what, (time - monitor->stage_start) * 1e3);
    }
    monitor->stage_start = time;
}

void monitor_finish(struct monitor *monitor)
{
    progress_pause(&monitor->progress);
    int64_t steps = monitor->runner->direct_steps;
    if (steps > 0 && (monitor->options->explain || monitor->options->time))
        fprintf(monitor->options->explain ? stdout : stderr,
                "%s%" PRId64 " small steps of loops ran on the host, without a plan\n",
                monitor->options->explain ? "" : "tensq: ", steps);
    monitor->stage_start = monitor->run_start;
    monitor_mark(monitor, "total");
}

void monitor_init(struct monitor *monitor, const struct options *options,
                  const struct runner *runner)
{
    double start = now();
    *monitor = (struct monitor){{begin_stage, note_progress, end_stage},
                                options,
                                runner,
                                .run_start = start,
                                .stage_start = start};
}

void monitor_show_progress(struct monitor *monitor)
{
    const struct options *options = monitor->options;
    /* A result that streams to the same terminal is its own sign of progress. */
    bool streams_here =
        !options->output && (options->to || options->explain) && isatty(STDOUT_FILENO);
    if (!streams_here && !options->each && !options->stream && isatty(STDERR_FILENO))
        progress_start(&monitor->progress);
}
