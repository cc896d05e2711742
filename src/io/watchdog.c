/* A timer that ticks for one thread. Ticks that it cannot take, while the process is stopped or
 * waits for a disk, count as one, so neither looks like a hang. */
#include "io/watchdog.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_SECONDS = 1,
    BUSY_SECONDS_MAX = 10,
    IDLE_TICKS_MAX = 20,
    MICROSECONDS = 1000000,
    TICK_COST = 250 /* microseconds: more than it takes to wake a thread for a tick */
};

static atomic_bool has_timer;
static timer_t timer;
static _Atomic int64_t work_at_mark, work_at_tick;
static atomic_int idle_ticks;

static int64_t microseconds_worked(void)
{
    struct timespec work;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &work);
    return (int64_t)work.tv_sec * MICROSECONDS + work.tv_nsec / 1000;
}

void watchdog_mark(void)
{
    work_at_mark = work_at_tick = microseconds_worked();
    idle_ticks = 0;
    if (has_timer)
        return;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    has_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){{TICK_SECONDS, 0}, {TICK_SECONDS, 0}}, NULL);
}

void watchdog_stop(void)
{
    if (has_timer)
        timer_delete(timer);
    has_timer = false;
}

bool watchdog_is_stuck(void)
{
    int64_t work = microseconds_worked();
    idle_ticks = work - work_at_tick < TICK_COST ? idle_ticks + 1 : 0;
    work_at_tick = work;
    return has_timer && (idle_ticks >= IDLE_TICKS_MAX ||
                         work - work_at_mark >= (int64_t)BUSY_SECONDS_MAX * MICROSECONDS);
}
