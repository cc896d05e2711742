/* The command line and the environment. */
#ifndef TENSQ_CLI_OPTIONS_H
#define TENSQ_CLI_OPTIONS_H

#include "compare/selection.h"
#include "cpu/cpu.h"
#include "io/format.h"
#include "io/inputs.h"
#include "plan/plan.h"

enum warning_policy { WARNINGS_ERROR, WARNINGS_WARN, WARNINGS_IGNORE };

enum device_choice { DEVICE_CPU, DEVICE_GPU, DEVICE_AUTO };

/* Those of diff and --expect. */
struct check_options {
    const char *last_given; /* the name of one, or NULL */
    struct tolerance tolerance;
    struct selection selection;
    const char *junit, *plot;
    bool in_file_order;
    bool ignore_dtype, no_nan, bits, update, quiet;
};

struct options {
    struct arena *arena;
    const char **words; /* the arguments that are not options */
    size_t word_count;
    const char **bindings; /* of --arg */
    size_t binding_count;
    const char *output, *program_file, *expect;
    struct check_options check;
    const struct format *to, *from;
    int threads; /* 0 until chosen */
    enum warning_policy warnings;
    struct table_options table;
    struct metadata metadata; /* of --meta, in which a key may occur again */
    bool no_meta;
    enum device_choice device;
    int gpu; /* the number of the one to use */
    enum isa isa;
    struct plan_options plan;
    bool collects_often; /* for tests */
    const char *x_column;
    bool each, stream, digest;
    bool exit_status, strict_json, json, explain, time, fsync, help, version;
};

/* One row drives an option's parsing, its help and its place in the manual page. */
struct option {
    const char *name, *short_name; /* with their dashes; the second may be NULL */
    const char *value;             /* what follows it, or NULL for a switch */
    const char *summary;
    bool (*set)(struct options *options, const char *value, struct error *err);
    size_t field; /* without `set`: the offset of the bool or the text in struct options */
    bool is_for_checks;
};

#define FIELD(name) .field = offsetof(struct options, name)

/* Option number `index`, or NULL past the last. */
const struct option *option_at(size_t index);

/* The limit of $TENSQ_MEMORY, or else the machine's. */
bool options_memory(size_t *limit, struct error *err);

/* The options borrow from `arguments`, which begin after the program's name. */
bool options_parse(struct arena *arena, int count, char **arguments, struct options *options,
                   struct error *err);

#endif
