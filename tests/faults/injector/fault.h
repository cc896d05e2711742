/* The fault of one run, as the stand-ins for system and library calls see it. */
#ifndef TENSQ_TESTS_FAULT_H
#define TENSQ_TESTS_FAULT_H

#include <stdbool.h>

enum effect {
    EFFECT_NONE,
    EFFECT_FAIL,
    EFFECT_EINTR,
    EFFECT_SHORT, /* a read or write moves half its bytes */
    EFFECT_SIGINT,
    EFFECT_SIGTERM,
    EFFECT_TRUNCATE, /* the input that was just read loses its second half */
    EFFECT_SCRIBBLE, /* or has it overwritten */
    EFFECT_COUNT
};

/* Takes a request, "EFFECT FIRST STEP KINDS". Of the calls whose kinds are named, number FIRST is
 * struck, and unless STEP is 0 every STEPth after it. Their names are written to `journal`. */
bool fault_arm(const char *request, int journal);
void fault_disarm(void);

/* Counts a call that is about to be made. Any thread may. */
enum effect fault_meet(const char *kind, const char *call);

/* Whether the call is to fail. If so, errno is set, to `cause` or to EINTR. */
bool fault_fails(enum effect effect, int cause);

/* Does what happens once the call is made. `fd` is what it read, or -1. */
void fault_follow(enum effect effect, int fd);

/* The linker sends calls of `name` to the function that this begins. */
#define WRAPPER(type, name, ...)     \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#endif
