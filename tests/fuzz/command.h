/* Running the whole tensq command inside the fuzzer's process, in a scratch folder. */
#ifndef TENSQ_FUZZ_COMMAND_H
#define TENSQ_FUZZ_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const void *start;
    size_t size;
};

/* `output` and `message` are on the heap and end in a NUL; see outcome_free. */
struct outcome {
    int status;
    struct bytes output;
    char *message;
    bool ran_out; /* of memory or of its allowance, which says nothing about the input */
};

/* The most that fits in a pipe that nothing reads yet. */
enum { COMMAND_PIPE_SIZE = 64 << 10 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes the scratch folder and takes over the standard streams, the first time. Each target
 * begins with it. */
void command_prepare(void);

/* Replaces a file of the scratch folder. */
void command_put(const char *name, struct bytes content);
void command_make_folder(const char *name);

/* Runs tensq with `piped` on standard input, and arguments that end in NULL. Aborts if the run
 * breaks a rule that holds for all input, such as by leaving a descriptor open. */
struct outcome command_run(struct bytes piped, const char *const *arguments);

#define TENSQ_PIPED(piped, ...) command_run(piped, (const char *const[]){__VA_ARGS__, NULL})
#define TENSQ(...) TENSQ_PIPED((struct bytes){0}, __VA_ARGS__)

void outcome_free(struct outcome outcome);

/* Whether the runs have the same status and output, or one ran out. */
bool outcomes_agree(struct outcome a, struct outcome b);

/* Aborts, naming the promise that is broken. */
_Noreturn void command_fail(const char *promise);

#endif
