/* Reading the options of tables. */
#include "cli/table_options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool choose_header(struct options *options, enum header_choice choice, struct error *err)
{
    if (options->table.header != HEADER_GUESS && options->table.header != choice)
        return error_set(err, "--header and --no-header contradict each other");
    options->table.header = choice;
    return true;
}

static bool set_header(struct options *options, const char *value, struct error *err)
{
    (void)value;
    return choose_header(options, HEADER_YES, err);
}

static bool set_no_header(struct options *options, const char *value, struct error *err)
{
    (void)value;
    return choose_header(options, HEADER_NO, err);
}

static bool set_separator(struct options *options, const char *value, struct error *err)
{
    const char *text = strcmp(value, "\\t") == 0 || strcmp(value, "tab") == 0 ? "\t" : value;
    unsigned char mark = (unsigned char)*text;
    options->table.separator = *text;
    return (strlen(text) == 1 && isascii(mark) && !isalnum(mark) && !strchr("+-.\"#\r\n", mark)) ||
           error_set(err,
                     "--sep takes one ASCII character that is no part of a number, a quote or '#'; "
                     "or \\t. '%s' is none",
                     value);
}

static bool set_point(struct options *options, const char *value, struct error *err)
{
    options->table.point = *value;
    return strcmp(value, ".") == 0 || strcmp(value, ",") == 0 ||
           error_set(err, "--decimal takes . or , and not '%s'", value);
}

static bool set_skipped_lines(struct options *options, const char *value, struct error *err)
{
    char *end;
    errno = 0;
    options->table.skipped_lines = strtoll(value, &end, 10);
    return (isdigit((unsigned char)*value) && !*end && errno == 0) ||
           error_set(err, "--skip takes a number of lines, not '%s'", value);
}

static bool set_empty_rows(struct options *options, const char *value, struct error *err)
{
    bool skips = strcmp(value, "skip") == 0;
    options->table.empty_rows = skips ? EMPTY_ROWS_SKIP : EMPTY_ROWS_NAN;
    return skips || strcmp(value, "nan") == 0 ||
           error_set(err, "--empty-rows takes skip or nan, not '%s'", value);
}

const struct option table_option_rows[TABLE_OPTION_COUNT] = {
    {"--header", NULL, NULL, "The first row of a table holds names.", .set = set_header},
    {"--no-header", NULL, NULL, "The first row of a table holds values.", .set = set_no_header},
    {"--sep", NULL, "CHAR",
     "The separator of the tables that are read. A space stands for any run of blanks.",
     .set = set_separator},
    {"--decimal", NULL, "CHAR", "Their decimal mark, a point or a comma.", .set = set_point},
    {"--skip", NULL, "N", "Pass over their first N lines.", .set = set_skipped_lines},
    {"--empty-rows", NULL, "skip|nan",
     "Whether a row of separators alone is a spacer, or a row of missing values.",
     .set = set_empty_rows},
};
