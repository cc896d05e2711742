/* Running programs. That builds the graph, and computes only what shapes, conditions and loops
 * need. */
#ifndef TENSQ_LANG_PROGRAM_H
#define TENSQ_LANG_PROGRAM_H

#include "syntax/tree.h"
#include "value/value.h"

/* What a program needs of the command. An implementation embeds this as its first member. */
struct host {
    /* Gives `x` if nothing binds it. May be NULL. */
    bool (*read_default)(struct host *host, struct value *value);

    /* Prints a string bare, and any other value as JSON. */
    bool (*write)(struct host *host, struct value value);

    /* Checks the truth of an `assert`, and says where it is false. */
    bool (*check)(struct host *host, struct value truth, bool *holds);

    /* Then tells which `assert` that was. */
    void (*report_failure)(struct host *host, const struct error *failure);

    /* If it runs programs again and again: each statement is as this round of a loop. */
    int64_t round;
};

/* One parsed text: a program, a line at the prompt, a module, or a function of the library. */
struct unit {
    struct program_text text;
    struct tree tree;
    struct scope *scope; /* NULL in the library */
};

/* Keeps the names of a program between runs. The context's arena, a collected one, owns it. */
struct machine;

/* NULL with the error set. */
struct machine *machine_create(struct context *cx, struct host *host);

/* Reads one byte more than a program may have, so that the parser can refuse it. "-" is standard
 * input. */
bool program_read(struct arena *arena, const char *path, struct program_text *program,
                  struct error *err);

/* The text outlives the unit. NULL with the error set. */
struct unit *program_parse(struct machine *m, struct program_text text);

struct ending {
    struct value value;   /* of the last statement, or unset if that has none */
    bool is_bound;        /* that statement bound it to a name */
    int checks, failures; /* of the asserts that ran */
};

/* After a false `assert` the program goes on in silence, only to try the others, and whatever ends
 * it then is no error. */
bool program_run(struct machine *m, const struct unit *unit, struct ending *outcome);

/* The program's own names. A name holds its value. */
bool program_bind(struct machine *m, const char *name, struct value value);

/* Gives an unset value if the name is not bound. */
struct value program_look_up(const struct machine *m, const char *name);

void program_each_name(const struct machine *m, void (*visit)(void *context, const char *name),
                       void *context);

/* Unbinds all names, and frees the elements that the result does not need. */
void program_end(struct machine *m, struct value result);

#endif
