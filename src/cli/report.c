/* The wording and layout of errors and warnings. */
#include "cli/report.h"

#include "base/sizes.h"
#include "base/utf8.h"
#include "io/terminal/glyph.h"

/* Bytes of a long line that are shown on either side of the caret. */
enum { CONTEXT = 48 };

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == 0x7f;
}

void report_text(FILE *stream, const char *text)
{
    while (*text)
        fputs(glyph_next(&text).text, stream);
}

int report_width(const char *text)
{
    int width = 0;
    while (*text)
        width += glyph_next(&text).width;
    return width;
}

static void show_place(const struct program_text *program, size_t place)
{
    const char *at = program->text + place, *start = at, *end = at + strcspn(at, "\r\n");
    while (start > program->text && start[-1] != '\n')
        start--;
    if (program->file || strchr(program->text, '\n')) {
        size_t line = 1, column = 1;
        for (const char *each = start; each < at; each++)
            column += !utf8_continues(*each);
        for (const char *each = program->text; each < start; each++)
            line += *each == '\n';
        fputs("  in ", stderr);
        report_text(stderr, program->file ? program->file : "the program");
        fprintf(stderr, ", line %zu, column %zu:\n", line, column);
    }
    const char *from = at - start > CONTEXT ? at - CONTEXT : start,
               *to = end - at > CONTEXT ? at + CONTEXT : end;
    while (from > start && utf8_continues(*from))
        from--;
    while (to < end && utf8_continues(*to))
        to++;
    int column = fprintf(stderr, from > start ? "  ..." : "  ");
    for (const char *each = from; each < to; each++) {
        fputc(is_control(*each) ? ' ' : *each, stderr);
        column += each < at && !utf8_continues(*each);
    }
    fprintf(stderr, "%s\n%*s^\n", to < end ? "..." : "", column, "");
}

void report_error(const struct error *err, const struct program_text *program)
{
    fputs("tensq: error: ", stderr);
    report_text(stderr, err->message);
    fputc('\n', stderr);
    if (err->has_place && program->text)
        show_place(program, err->place);
    if (err->hint[0]) {
        fputs("hint: ", stderr);
        report_text(stderr, err->hint);
        fputc('\n', stderr);
    }
}

bool report_warnings(unsigned flags, enum warning_policy policy, struct error *err)
{
    static const struct {
        enum flag flag;
        const char *what, *outcome;
    } warnings[] = {{FLAG_OVERFLOW, "integer overflow", "the result wrapped around"},
                    {FLAG_ZERO_DIVISOR, "integer division by zero", "the result is 0"},
                    {FLAG_BAD_CAST, "a cast to an integer met NaN or a value out of range",
                     "NaN gave 0, and others saturated"}};
    for (size_t i = 0; i < COUNT_OF(warnings) && policy != WARNINGS_IGNORE; i++) {
        if (!(flags & warnings[i].flag))
            continue;
        if (policy == WARNINGS_ERROR)
            return error_set(err, "%s (an error under --warnings error)", warnings[i].what);
        fprintf(stderr, "tensq: warning: %s: %s\n", warnings[i].what, warnings[i].outcome);
    }
    return true;
}
