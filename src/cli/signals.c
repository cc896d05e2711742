/* The signal handlers. */
#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/status.h"

static struct outputs *_Atomic guarded;

static void abandon(int number)
{
    static const char shrank[] = "tensq: error: an input file changed while it was being read\n";
    struct outputs *outputs = guarded;
    if (outputs)
        outputs_abandon(outputs);
    /* Reading a mapping past the new end of its file raises this one. */
    if (number == SIGBUS) {
        ssize_t written = write(STDERR_FILENO, shrank, sizeof shrank - 1);
        (void)written;
        _exit(STATUS_ERROR);
    }
    signal(number, SIG_DFL);
    raise(number);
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
    static const int endings[] = {SIGINT,  SIGTERM, SIGHUP,    SIGQUIT, SIGALRM,  SIGXCPU, SIGUSR1,
                                  SIGUSR2, SIGABRT, SIGVTALRM, SIGPROF, SIGIO,    SIGPWR,  SIGSEGV,
                                  SIGILL,  SIGFPE,  SIGSYS,    SIGTRAP, SIGSTKFLT};
    struct sigaction action = {.sa_handler = abandon};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        take_over(endings[i], &action);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        take_over(number, &action);
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    /* Passing the file size limit is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);
}

void signals_guard(struct outputs *outputs)
{
    guarded = outputs;
}
