/* How the end of a line could go on: with a name, a function or a record's key. */
#ifndef TENSQ_CLI_REPL_COMPLETION_H
#define TENSQ_CLI_REPL_COMPLETION_H

#include "base/arena.h"
#include "lang/program.h"

struct completion {
    const char **choices; /* in order, each once */
    size_t count;
    const char *addition; /* what they all add to the line */
};

/* The arena owns the texts. */
bool completion_find(struct arena *arena, const struct machine *machine, const char *line,
                     struct completion *completion, struct error *err);

#endif
