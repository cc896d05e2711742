/* Binding libedit, and what Tab does. */
#include "cli/repl/editor.h"

#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/shared_library.h"
#include "base/sizes.h"
#include "cli/repl/completion.h"
#include "cli/report.h"

_Static_assert(sizeof LIBEDIT_SONAME > 1,
               "libedit.so was not found: install it, or set LIBEDIT_SONAME");

/* clang-format off */
#define EACH_LIBEDIT_CALL(X)                                                                \
    X(el_init) X(el_end) X(el_set) X(el_source) X(el_gets) X(el_line) X(el_insertstr)       \
    X(history_init) X(history_end) X(history)
/* clang-format on */

enum { HISTORY_SIZE = 1000, WIDTH = 80, SHOWN_MAX = 200 };

struct editor {
    EACH_LIBEDIT_CALL(SHARED_FIELD)
    EditLine *line;
    History *past;
    FILE *screen;
    const char *prompt;
    const struct machine *machine;
    struct budget *budget;
};

#define LIBEDIT_SYMBOL(name) {#name, offsetof(struct editor, name)},

/* For libedit's callbacks. To ask it for their data they would need the calls that are in that
 * data. */
static struct editor *the_editor;

static const char *give_prompt(EditLine *line)
{
    (void)line;
    return the_editor->prompt;
}

static void list_choices(FILE *screen, const struct completion *completion)
{
    int column = WIDTH;
    for (size_t i = 0; i < completion->count && i < SHOWN_MAX; i++) {
        int width = report_width(completion->choices[i]) + 2;
        fputs(column + width > WIDTH ? "\n" : "  ", screen);
        column = column + width > WIDTH ? width : column + width;
        report_text(screen, completion->choices[i]);
    }
    fputs(completion->count > SHOWN_MAX ? "  ...\n" : "\n", screen);
}

/* At the start of a line it indents. */
static unsigned char complete(EditLine *line, int key)
{
    (void)key;
    const struct editor *editor = the_editor;
    const LineInfo *info = editor->el_line(line);
    size_t length = (size_t)(info->cursor - info->buffer);
    struct arena arena = {.budget = editor->budget};
    struct error ignored;
    const char *typed = arena_copy(&arena, info->buffer, length, &ignored);
    struct completion completion = {.addition = "    "};
    unsigned char outcome = CC_ERROR;
    if (typed && (!typed[strspn(typed, " ")] ||
                  completion_find(&arena, editor->machine, typed, &completion, &ignored))) {
        if (*completion.addition && editor->el_insertstr(line, completion.addition) == 0) {
            outcome = CC_REFRESH;
        } else if (completion.count > 1) {
            list_choices(editor->screen, &completion);
            outcome = CC_REDISPLAY;
        }
    }
    arena_release(&arena);
    return outcome;
}

static void close_editor(void *object)
{
    const struct editor *editor = object;
    if (editor->line)
        editor->el_end(editor->line);
    if (editor->past)
        editor->history_end(editor->past);
}

struct editor *editor_open(struct arena *arena, const struct machine *machine, struct error *err)
{
    static const struct shared_symbol symbols[] = {EACH_LIBEDIT_CALL(LIBEDIT_SYMBOL)};
    struct editor *editor = the_editor = arena_alloc(arena, 1, sizeof *editor, err);
    if (!editor ||
        !shared_library_load(LIBEDIT_SONAME, "libedit, which edits the lines of repl", symbols,
                             COUNT_OF(symbols), editor, err) ||
        !arena_defer(arena, close_editor, editor, err))
        return NULL;

    /* Programs are UTF-8 whatever the user's locale is. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* The wheel's ncurses knows of no folder that exists. */
    setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo", false);
    editor->screen = isatty(STDOUT_FILENO) ? stdout : stderr;
    editor->machine = machine;
    editor->budget = arena->budget;
    if (!(editor->line = editor->el_init("tensq", stdin, editor->screen, stderr)) ||
        !(editor->past = editor->history_init())) {
        error_set(err, "out of memory");
        return NULL;
    }
    editor->history(editor->past, &(HistEvent){0}, H_SETSIZE, HISTORY_SIZE);
    editor->history(editor->past, &(HistEvent){0}, H_SETUNIQUE, 1);
    editor->el_set(editor->line, EL_EDITOR, "emacs");
    editor->el_set(editor->line, EL_SIGNAL, 1);
    editor->el_set(editor->line, EL_PROMPT, give_prompt);
    editor->el_set(editor->line, EL_HIST, editor->history, editor->past);
    editor->el_set(editor->line, EL_ADDFN, "tensq-complete", "Complete a name or a key", complete);
    editor->el_source(editor->line, NULL);
    editor->el_set(editor->line, EL_BIND, "^I", "tensq-complete", NULL);
    return editor;
}

const char *editor_read(struct editor *editor, const char *prompt)
{
    int count;
    editor->prompt = prompt;
    const char *line = editor->el_gets(editor->line, &count);
    if (!line)
        fputc('\n', editor->screen);
    else if (line[strspn(line, " \t\n")])
        editor->history(editor->past, &(HistEvent){0}, H_ENTER, line);
    return line;
}
