/* The table of options for comparisons. */
#include "cli/check/options.h"

#include "base/sizes.h"

#define BOUND_SETTER(function, name)                                                    \
    static bool function(struct options *options, const char *value, struct error *err) \
    {                                                                                   \
        return tolerance_set(&options->check.tolerance, name, value, err);              \
    }

BOUND_SETTER(set_rtol, "rtol")
BOUND_SETTER(set_atol, "atol")
BOUND_SETTER(set_ulp, "ulp")
BOUND_SETTER(set_close, "close")
BOUND_SETTER(set_rel_l2, "rel-l2")
BOUND_SETTER(set_mismatch, "max-mismatch")

static bool add_pattern(struct options *options, struct pattern pattern, struct error *err)
{
    struct selection *selection = &options->check.selection;
    selection->patterns =
        arena_grow(options->arena, selection->patterns, selection->count, sizeof pattern, err);
    if (selection->patterns)
        selection->patterns[selection->count++] = pattern;
    return selection->patterns != NULL;
}

static bool add_only(struct options *options, const char *value, struct error *err)
{
    return add_pattern(options, (struct pattern){PATTERN_ONLY, .text = value}, err);
}

static bool add_exclusion(struct options *options, const char *value, struct error *err)
{
    return add_pattern(options, (struct pattern){PATTERN_EXCLUDE, .text = value}, err);
}

static bool add_prefix(struct options *options, const char *value, struct error *err)
{
    return add_pattern(options, (struct pattern){PATTERN_PREFIX, .text = value}, err);
}

static bool add_tolerance(struct options *options, const char *value, struct error *err)
{
    struct arena *arena = options->arena;
    const char *colon = strrchr(value, ':');
    if (!colon)
        return error_set(err, "--tol takes GLOB:rtol=R,atol=A, not '%s'", value);
    struct pattern pattern = {PATTERN_TOLERANCE,
                              .text = arena_copy(arena, value, (size_t)(colon - value), err)};
    return pattern.text && tolerance_parse(arena, colon + 1, &pattern.tolerance, err) &&
           add_pattern(options, pattern, err);
}

static bool set_order(struct options *options, const char *value, struct error *err)
{
    options->check.in_file_order = strcmp(value, "file") == 0;
    return options->check.in_file_order || strcmp(value, "worst") == 0 ||
           error_set(err, "--order takes worst or file, not '%s'", value);
}

#define ROW(...)                           \
    {                                      \
        __VA_ARGS__, .is_for_checks = true \
    }

static const struct option table[] = {
    ROW("--rtol", NULL, "R", "In a comparison, pass where |a - e| <= A + R * |e|.",
        .set = set_rtol),
    ROW("--atol", NULL, "A", "The A of --rtol. The one that is not given is 0.", .set = set_atol),
    ROW("--ulp", NULL, "N", "Also pass floats within N units in the last place.", .set = set_ulp),
    ROW("--close", NULL, NULL, "Take the rtol and atol of PyTorch's assert_close.",
        .set = set_close),
    ROW("--rel-l2", NULL, "X", "Bound the relative L2 error, alone or on top of the others.",
        .set = set_rel_l2),
    ROW("--max-mismatch", NULL, "N|P%", "Allow that many failures, but never a NaN or infinity.",
        .set = set_mismatch),
    ROW("--tol", NULL, "GLOB:rtol=R,...",
        "Set any of the six above for the keys that match. The last match counts.",
        .set = add_tolerance),
    ROW("--bits", NULL, NULL, "Compare the bits of floats, so that -0.0 differs from 0.0.",
        FIELD(check.bits)),
    ROW("--no-nan", NULL, NULL, "Fail on any NaN.", FIELD(check.no_nan)),
    ROW("--ignore-dtype", NULL, NULL, "Compare by value where the dtypes differ.",
        FIELD(check.ignore_dtype)),
    {"--only", NULL, "GLOB", "Compare or list only the keys that match one of these.",
     .set = add_only},
    {"--exclude", NULL, "GLOB", "Leave out the keys that match.", .set = add_exclusion},
    ROW("--order", NULL, "worst|file",
        "List the failures worst first, or in the order of the file.", .set = set_order),
    ROW("--strip-prefix", NULL, "P", "First take P off the keys of both sides.", .set = add_prefix),
    ROW("--update", NULL, NULL, "Write each golden that is missing or fails.", FIELD(check.update)),
    ROW("--junit", NULL, "PATH", "Write the outcome as JUnit XML, on errors too.",
        FIELD(check.junit)),
    ROW("--plot", NULL, "PATH", "Draw where the worst tensor differs, as a PNG.",
        FIELD(check.plot)),
    {"--quiet", "-q", NULL, "Print no report of a comparison or of -e; the exit status tells.",
     FIELD(check.quiet)},
};

const struct option *check_option_at(size_t index)
{
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

bool check_options_agree(const struct check_options *options, bool is_of_folders, struct error *err)
{
    const struct selection *selection = &options->selection;
    if (options->bits && ((options->tolerance.given & ~(unsigned)BOUND_MISMATCH) ||
                          selection_has(selection, PATTERN_TOLERANCE)))
        return error_set(err, "--bits asks for equal bits, so it cannot go with a tolerance");
    if (options->update && ((!is_of_folders && (selection_has(selection, PATTERN_ONLY) ||
                                                selection_has(selection, PATTERN_EXCLUDE))) ||
                            selection_has(selection, PATTERN_PREFIX)))
        return error_set(err, "--update writes the whole golden, so it cannot go with --only, "
                              "--exclude or --strip-prefix");
    return true;
}
