/* Reading lines at a terminal with libedit, which is loaded only for that. */
#ifndef TENSQ_CLI_REPL_EDITOR_H
#define TENSQ_CLI_REPL_EDITOR_H

#include "base/arena.h"
#include "lang/program.h"

struct editor;

/* The arena owns it. The machine has the names to complete. NULL with `err` set. */
struct editor *editor_open(struct arena *arena, const struct machine *machine, struct error *err);

/* The line lasts until the next call, and joins the history. NULL after Ctrl-D or a signal. */
const char *editor_read(struct editor *editor, const char *prompt);

#endif
