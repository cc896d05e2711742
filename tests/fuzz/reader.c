/* The promises that hold for every format. */
#include "reader.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/status.h"

enum check { PIPE, ROUND_TRIP, TYPED_ROUND_TRIP, DIFF, STATISTICS, INFO, TERMINAL, BACKWARDS };

unsigned reader_take_byte(struct bytes *input)
{
    if (input->size == 0)
        return 0;
    const uint8_t *first = input->start;
    *input = (struct bytes){first + 1, input->size - 1};
    return *first;
}

void *reader_copy(struct bytes input)
{
    void *copy = calloc(input.size + 1, 1);
    if (!copy)
        abort();
    return input.size ? memcpy(copy, input.start, input.size) : copy;
}

static void check_pipe(const struct reading *reading, const char *argument)
{
    if (!reading->piped || reading->content.size > COMMAND_PIPE_SIZE) {
        outcome_free(TENSQ("x", argument, "--to=typed-json", reading->option));
        return;
    }
    char dash[PATH_MAX];
    snprintf(dash, sizeof dash, "-%s", reading->suffix);
    struct outcome file = TENSQ("x", argument, "--to=typed-json", reading->piped, reading->option);
    struct outcome pipe = TENSQ_PIPED(reading->content, "x", dash, "--to=typed-json",
                                      reading->piped, reading->option);
    /* After an error, each may have written another part of the result. */
    if ((file.status == STATUS_SUCCESS || pipe.status == STATUS_SUCCESS) &&
        !outcomes_agree(file, pipe))
        command_fail("a pipe reads as a file does");
    outcome_free(file);
    outcome_free(pipe);
}

static bool reads_back(struct outcome written, const char *format, const char *option)
{
    struct outcome again = TENSQ("x", "copy", "--from", format, "--to", format, option);
    bool agree = outcomes_agree(written, again);
    outcome_free(again);
    return agree;
}

/* A table cannot say that a column of strings which all spell values is text. Those are in quotes.
 */
static bool may_lose_text(struct bytes written, const char *format)
{
    const char *at = written.start;
    bool is_table = strcmp(format, "csv") == 0 || strcmp(format, "tsv") == 0;
    for (size_t i = 1; is_table && i < written.size; i++)
        if (at[i - 1] == '"' && at[i] && strchr("0123456789+-.", at[i]))
            return true;
    return false;
}

static void check_round_trip(const struct reading *reading, const char *argument,
                             const char *format)
{
    struct outcome written = TENSQ("x", argument, "--to", format, reading->option);
    command_put("copy", written.output);
    /* A table without rows is no bytes, and a table's names may look like values. */
    if (written.status == STATUS_SUCCESS && written.output.size > 0 &&
        !may_lose_text(written.output, format) && !reads_back(written, format, NULL) &&
        !reads_back(written, format, "--header") && !reads_back(written, format, "--no-header"))
        command_fail("what is written reads back, and is written the same again");
    outcome_free(written);
}

static void check_diff(const struct reading *reading, const char *argument)
{
    struct outcome outcome = TENSQ("diff", argument, argument, "--json", reading->option);
    if (outcome.status == STATUS_FALSE)
        command_fail("a file equals itself");
    outcome_free(outcome);
}

/* Typed JSON would take the strings for an error, and .npz does not say which float8 it has. */
static const char *typed_format(const struct reading *reading)
{
    if (!reading->has_strings)
        return "typed-json";
    return strcmp(reading->format, "pt") == 0 ? "safetensors" : "npz";
}

void reader_check(const struct reading *reading, unsigned choice)
{
    char argument[PATH_MAX];
    snprintf(argument, sizeof argument, "%s%s", reading->file, reading->suffix);
    if (reading->content.start)
        command_put(reading->file, reading->content);
    switch ((enum check)(choice % (1 << READER_CHECK_BITS))) {
    case PIPE:
        check_pipe(reading, argument);
        break;
    case ROUND_TRIP:
        check_round_trip(reading, argument, reading->format);
        break;
    case TYPED_ROUND_TRIP:
        check_round_trip(reading, argument, typed_format(reading));
        break;
    case DIFF:
        check_diff(reading, argument);
        break;
    case STATISTICS:
        outcome_free(TENSQ("stats", argument, reading->option));
        break;
    case INFO:
        outcome_free(TENSQ("info", argument, "--json", "--digest", reading->option));
        break;
    case TERMINAL:
        outcome_free(TENSQ("x", argument, "--to=table", reading->option));
        break;
    case BACKWARDS:
        outcome_free(TENSQ("[flip(v) for v in values(x)]", argument, reading->option));
        outcome_free(TENSQ("--stream", "x", argument, reading->option));
        outcome_free(TENSQ("groupby(x[::-1], keys(x)[0]).max()", argument, reading->option));
        break;
    }
}
