/* Takes the place of main, and runs it once for each line of standard input, a request as fault_arm
 * takes it. Forking costs a fraction of starting anew. The answer is a line: the calls that were
 * struck, then the status that waitpid gave. A run's streams are files in the folder above. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fault.h"

enum { REQUEST_SIZE = 256, HANG_SECONDS = 120, FEED_SIZE = 1 << 20, FILE_MODE = 0600 };

static void move(int from, int to)
{
    if (dup2(from, to) < 0)
        abort();
    close(from);
}

ssize_t __real_write(int fd, const void *bytes, size_t size);

/* glibc's own stream writes from inside the library, where no call is wrapped. */
static ssize_t write_stream(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    enum effect effect = fault_meet("print", "fflush");
    if (fault_fails(effect, EIO))
        return 0;
    fault_follow(effect, -1);
    return __real_write(STDOUT_FILENO, bytes, size);
}

static void prepare_run(const char *request, const int feed[2])
{
    int journal = dup(STDOUT_FILENO);
    close(feed[1]);
    move(feed[0], STDIN_FILENO);
    move(creat("../stdout", FILE_MODE), STDOUT_FILENO);
    move(creat("../stderr", FILE_MODE), STDERR_FILENO);
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stream});
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    alarm(HANG_SECONDS);
    if (!stdout || !fault_arm(request, journal))
        abort();
}

static void attend(pid_t run, const int feed[2])
{
    close(feed[0]);
    int input = open("../stdin", O_RDONLY), status;
    while (sendfile(feed[1], input, NULL, FEED_SIZE) > 0)
        continue;
    close(input);
    close(feed[1]);
    if (waitpid(run, &status, 0) != run)
        abort();
    dprintf(STDOUT_FILENO, "%d\n", status);
}

WRAPPER(int, main, int count, char **arguments)
{
    signal(SIGPIPE, SIG_IGN);
    for (char request[REQUEST_SIZE]; fgets(request, sizeof request, stdin);) {
        int feed[2];
        pid_t run = pipe(feed) == 0 ? fork() : -1;
        if (run == 0) {
            prepare_run(request, feed);
            int status = __real_main(count, arguments);
            fault_disarm();
            return status;
        }
        attend(run, feed);
    }
    return 0;
}
