/* The signal handlers. */
#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/report.h"
#include "cli/status.h"
#include "io/plugin.h"
#include "io/watchdog.h"

/* For a crash that comes of a full stack. */
enum { HANDLER_STACK_SIZE = 256 << 10 };

static const struct inputs *_Atomic watched;
static struct outputs *_Atomic guarded;

static void (*_Atomic reporter)(void *context, const struct error *err);
static void *_Atomic reporter_context;
static volatile atomic_bool is_interrupted;

static void remove_temporaries(void)
{
    struct outputs *outputs = guarded;
    if (outputs)
        outputs_abandon(outputs);
}

static void abandon(int number)
{
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void end_with(struct error *err)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_taken))
        pause();
    remove_temporaries();
    if (watched)
        inputs_blame(watched, err);
    report_error(err);
    if (reporter)
        reporter(reporter_context, err);
    _exit(STATUS_ERROR);
}

/* A library that has crashed may hold a lock that a report needs, so an alarm bounds the wait. */
static void give_up(int number)
{
    (void)number;
    _exit(STATUS_ERROR);
}

static void blame_library(int number)
{
    enum { PATIENCE_SECONDS = 5 };
    const char *name = plugin_reading();
    struct error err;
    sigset_t alarms;
    if (!name) {
        abandon(number);
        return;
    }
    signal(SIGALRM, give_up);
    signal(SIGABRT, give_up);
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
    alarm(PATIENCE_SECONDS);
    error_set(&err, "%s: corrupt: the library that reads it %s", name,
              number == SIGVTALRM ? "makes no progress" : "failed on it");
    end_with(&err);
}

static void take_tick(int number, siginfo_t *cause, void *context)
{
    (void)context;
    if (cause->si_code != SI_TIMER)
        abandon(number);
    else if (watchdog_is_stuck())
        blame_library(number);
}

/* Reading a mapping past the new end of its file raises SIGBUS. That happens in a copy or a kernel,
 * which holds no lock of the C library, while the other threads are in their tasks or wait for it.
 * So this may allocate and print. A wild pointer can raise it too, with another code. */
static void lose_mapping(int number, siginfo_t *cause, void *context)
{
    (void)context;
    if (cause->si_code != BUS_ADRERR && plugin_reading())
        blame_library(number);
    end_with(&(struct error){.message = "a file that is mapped into memory cannot be read"});
}

/* What nohup or a shell chose to ignore stays ignored, and a sanitizer keeps its handlers. */
static void take_over(int number, const struct sigaction *action)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, action, NULL);
}

void signals_install(void)
{
    static const int endings[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU, SIGUSR1,
                                  SIGUSR2, SIGPROF, SIGIO,  SIGPWR,  SIGSYS,  SIGTRAP, SIGSTKFLT};
    static const int crashes[] = {SIGSEGV, SIGABRT, SIGILL, SIGFPE};
    static char stack[HANDLER_STACK_SIZE];
    struct sigaction action = {.sa_handler = abandon};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        take_over(endings[i], &action);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        take_over(number, &action);
    sigaction(SIGPIPE, &action, NULL);
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    action.sa_sigaction = lose_mapping;
    sigaction(SIGBUS, &action, NULL);
    action.sa_sigaction = take_tick;
    take_over(SIGVTALRM, &action);
    /* A sanitizer has set one of its own, and will free whichever is there. */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    action.sa_handler = blame_library;
    action.sa_flags = SA_ONSTACK;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        take_over(crashes[i], &action);
    /* Passing the file size limit is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);
}

void signals_guard(const struct inputs *inputs, struct outputs *outputs)
{
    watched = inputs;
    guarded = outputs;
}

void signals_report_to(void (*report)(void *context, const struct error *err), void *context)
{
    reporter_context = context;
    reporter = report;
}

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

volatile atomic_bool *signals_catch_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    return &is_interrupted;
}
