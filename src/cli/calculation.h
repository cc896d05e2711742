/* The parts of one run of a program, which the steps of the command line share. */
#ifndef TENSQ_CLI_CALCULATION_H
#define TENSQ_CLI_CALCULATION_H

#include "cli/executors.h"
#include "cli/monitor.h"
#include "io/inputs.h"
#include "io/outputs.h"
#include "lang/program.h"
#include "syntax/tree.h"

/* An input or --arg that has a name of its own. */
struct named_input {
    const char *name;
    struct data *data;
    bool is_argument;
};

/* An output that takes the results of many runs, one after another. */
struct common_output {
    struct output *output;
    const char *header; /* the names that a table's rows have had so far, or NULL */
};

struct calculation {
    const struct options *options;
    struct arena *arena;     /* for what lasts as long as the run; the context's is collected */
    const struct unit *unit; /* the program, or NULL at the prompt */
    struct executors executors;
    struct graph graph;
    struct runner runner;
    struct context cx;
    struct machine *machine;
    struct host host;
    bool prints_aside; /* `print` writes to standard error */
    bool prints_to_terminal;
    struct monitor monitor;
    struct inputs *inputs;
    struct outputs *outputs;
    const char **unnamed; /* the arguments that gave the unnamed inputs */
    size_t unnamed_count;
    const char *golden;              /* a path that no output may name, or NULL */
    const struct metadata *metadata; /* of the first input that has any, or NULL */

    /* Under --each and --stream, an *inner* calculation runs the program, and is made anew often.
     */
    struct calculation *outer;    /* has the executors and the named inputs */
    struct common_output *common; /* or NULL */
    struct named_input *named;
    size_t named_count;
};

bool calculation_set_up(struct calculation *c, struct arena *arena, const struct options *options,
                        struct error *err);

bool calculation_set_up_inner(struct calculation *c, struct arena *arena,
                              const struct options *options, struct calculation *outer);

bool calculation_open_executors(struct calculation *c);

/* The calculation that has this host. */
static inline struct calculation *calculation_of(struct host *host)
{
    return (struct calculation *)((char *)host - offsetof(struct calculation, host));
}

/* Drops the outputs that have not been committed, and begins a new set. */
bool calculation_renew_outputs(struct calculation *c);

/* What PATH[#MEMBER][:DTYPE[:SHAPE]] asks for, under the options. */
bool calculation_request(struct calculation *c, const char *text, struct input_request *request);

/* As inputs_open, and tells the user what the reader had to say. */
bool calculation_open(struct calculation *c, struct inputs *inputs,
                      const struct input_request *request, struct data *data);

bool calculation_read(struct calculation *c, struct inputs *inputs,
                      const struct input_request *request, struct value *value);

#endif
