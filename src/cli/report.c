/* The wording and layout of errors and warnings. */
#include "cli/report.h"

#include "base/sizes.h"
#include "base/utf8.h"
#include "run/events.h"
#include "show/terminal/glyph.h"
#include "syntax/tree.h"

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

/* `called` is the function that is called there, or NULL. */
static void show_place(const struct program_text *program, size_t place, const char *called)
{
    const char *at = program->text + place, *start = at, *end = at + strcspn(at, "\r\n");
    while (start > program->text && !syntax_line_end(start - 1))
        start--;
    if (called || program->file || strpbrk(program->text, "\r\n")) {
        size_t line = 1, column = 1;
        for (const char *each = start; each < at; each++)
            column += !utf8_continues(*each);
        for (const char *each = program->text; each < start; each++)
            line += syntax_line_end(each) == 1;
        if (called)
            fprintf(stderr, "  in %s, called from ", called);
        else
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

/* A call from the place that has just been shown is only counted. */
static void show_calls(const struct error *err)
{
    int shown = 0;
    for (int i = 0; i < err->call_count && i < ERROR_CALLS_MAX; i++) {
        const struct error_call *call = &err->calls[i];
        if (call->text &&
            (i == 0 || call->text != call[-1].text || call->place != call[-1].place)) {
            show_place(call->text, call->place, call->name);
            shown++;
        }
    }
    if (shown < err->call_count)
        fprintf(stderr, "  and %d more call%s\n", err->call_count - shown,
                err->call_count - shown == 1 ? "" : "s");
}

static void report(const char *opening, const struct error *err)
{
    fputs(opening, stderr);
    report_text(stderr, err->message);
    fputc('\n', stderr);
    if (err->has_place && err->text) {
        show_place(err->text, err->place, NULL);
        show_calls(err);
    }
    if (err->hint[0]) {
        fputs("hint: ", stderr);
        report_text(stderr, err->hint);
        fputc('\n', stderr);
    }
}

void report_error(const struct error *err)
{
    report("tensq: error: ", err);
}

void report_false_assert(const struct error *failure)
{
    report("tensq: ", failure);
}

void report_note(const char *note)
{
    fputs("tensq: note: ", stderr);
    report_text(stderr, note);
    fputc('\n', stderr);
}

void report_events(unsigned flags)
{
    for (enum flag kind = FLAG_OVERFLOW; kind & EVENTS_ALLOWABLE; kind *= 2) {
        if (!(flags & kind))
            continue;
        struct event_text text = event_describe(kind, flags);
        fprintf(stderr, "tensq: warning: %s: %s\n", text.what, text.outcome);
    }
}
