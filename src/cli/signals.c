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

void signals_guard(struct outputs *outputs)
{
    static const int endings[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGBUS,
                                  SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2, SIGABRT};
    guarded = outputs;
    if (!outputs)
        return;
    struct sigaction action = {.sa_handler = abandon}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* What nohup or a shell chose to ignore stays ignored; but a closed pipe always ends the
         * run quietly. */
        sigaction(endings[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || endings[i] == SIGPIPE)
            sigaction(endings[i], &action, NULL);
    }
    /* Passing the file size limit is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);
}
