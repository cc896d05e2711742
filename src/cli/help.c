/* Laying the help out. scripts/generate/manual.py makes the manual page from two of its topics. */
#include "cli/help.h"

#include <stdio.h>

#include "base/sizes.h"
#include "cli/options.h"
#include "io/plugin.h"
#include "library/call/function.h"
#include "show/formats.h"
#include "syntax/operators.h"
#include "tensor/dtypes.h"

enum { WIDTH = 80, INDENT = 4, OPTION_WIDTH = 27 };

/* Continues a line that has reached `column`, wrapping to `indent`. Returns the new column. */
static int print_words(const char *text, int column, int indent)
{
    for (int length; *text; text += length, text += *text == ' ') {
        length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n") - 1;
        column += printf("%*s%.*s", column < indent ? indent - column : 1, "", length, text);
    }
    return column;
}

static void print_options(void)
{
    const struct option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        int column = printf("  %s%s%s%s%s", option->short_name ? option->short_name : "",
                            option->short_name ? ", " : "", option->name, option->value ? " " : "",
                            option->value ? option->value : "");
        if (column + 2 > OPTION_WIDTH)
            column = printf("\n") - 1;
        print_words(option->summary, column, OPTION_WIDTH);
        putchar('\n');
    }
}

static void print_function(const struct function *function)
{
    printf("%s(%s)\n", function_name(function).text, function->parameters);
    int column = print_words(function->summary, 0, INDENT);
    const char *aliases = strchr(function->names, ' ');
    if (aliases)
        print_words(aliases + 1, print_words("Also:", column, INDENT), INDENT);
    printf("\n%*s$ tensq '%s'\n%*s%s\n", INDENT, "", function->example, INDENT, "",
           function->output);
}

static bool opens_title(size_t index)
{
    const struct function_group *group = function_group_at(index);
    for (size_t i = 0; i < index; i++)
        if (strcmp(function_group_at(i)->title, group->title) == 0)
            return false;
    return true;
}

/* Visits the public functions, title by title. `title` is set for the first of each. */
static void each_function(void (*visit)(const struct function *function, const char *title,
                                        int *column))
{
    const struct function_group *first, *group;
    int column = 0;
    for (size_t i = 0; (first = function_group_at(i)); i++) {
        const char *title = first->title;
        for (size_t j = i; (j > i || opens_title(i)) && (group = function_group_at(j)); j++) {
            for (size_t k = 0; k < group->count && strcmp(group->title, first->title) == 0; k++) {
                if (function_is_public(&group->functions[k])) {
                    visit(&group->functions[k], title, &column);
                    title = NULL;
                }
            }
        }
    }
}

static void print_entry(const struct function *function, const char *title, int *column)
{
    if (title)
        *column = printf("%s# %s\n", *column > 0 ? "\n" : "", title);
    putchar('\n');
    print_function(function);
}

static void print_name(const struct function *function, const char *title, int *column)
{
    if (title)
        *column = printf("\n  %s:", title) - 1;
    *column = print_words(function_name(function).text, *column, INDENT);
}

static void print_overview(void)
{
    puts("tensq evaluates a NumPy-style program on tensors from files and pipes.\n\n"
         "Usage: tensq [OPTIONS] PROGRAM [[NAME=]PATH[#MEMBER][:DTYPE[:SHAPE]]...]\n"
         "       tensq [OPTIONS] -f FILE [INPUT...]\n"
         "       tensq diff [OPTIONS] ACTUAL EXPECTED\n"
         "       tensq info|stats [--json] INPUT...\n"
         "       tensq repl [INPUT...]\n"
         "       tensq devices [--json]\n"
         "       tensq help [NAME | functions | options]\n\n"
         "  tensq 'a*b + c' a=a.npy b=b.npy c=c.json -o out.npy\n"
         "  echo '[[1, 2], [3, 4]]' | tensq 'prod(x, axis=1)'\n\n"
         "Unnamed inputs are x, y and z, and all of them the list `inputs`. If nothing\n"
         "binds x, it is standard input.\n\nOptions:");
    print_options();
    int column = printf("\nFormats:") - 1;
    for (size_t i = 0; output_format_at(i); i++)
        column = print_words(output_format_at(i)->name, column, INDENT);
    column = printf("\nDtypes:") - 1;
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++)
        column = print_words(dtype_short_name(dtype), column, INDENT);
    fputs("\n\nFunctions (`tensq help NAME` describes one):", stdout);
    each_function(print_name);
    puts("\n\nExit status: 0 for success, 1 if a check was false, 2 for any error.");
}

/* An operator, a cast, a method and a name with NumPy's prefix each lead to a function. */
static const struct function *function_behind(const char *topic)
{
    static const char *const receivers[] = {"str.", "list.", "dict.", "tensor."};
    const struct operation *operation = operator_infix(topic);
    const struct function_group *group;
    const struct function *function = function_find(topic, &group);
    if (operation || (operation = operator_prefix(topic)))
        return operation->function ? function_find(operation->function, &group) : NULL;
    if (!function && strncmp(topic, "np.", strlen("np.")) == 0)
        return (function = function_find(topic + strlen("np."), &group))
                   ? function
                   : function_behind(strrchr(topic, '.') + 1);
    for (size_t i = 0; !function && i < COUNT_OF(receivers); i++) {
        struct function_name method;
        snprintf(method.text, sizeof method.text, "%s%s", receivers[i], topic);
        function = function_find(method.text, &group);
    }
    return dtype_from_name(topic, &(enum dtype){0})   ? function_find("astype", &group)
           : function && function_is_public(function) ? function
                                                      : NULL;
}

/* diff is a function too, and is shown as that. */
static bool is_command(const char *topic)
{
    static const char *const commands[] = {"help", "info", "stats", "repl", "devices"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(topic, commands[i]) == 0)
            return true;
    return false;
}

bool help_print(const char *topic, struct error *err)
{
    /* In one write, so that a failure cannot leave a gap in the text. */
    static char buffer[1 << 18];
    const struct function *function;
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (!topic || is_command(topic))
        print_overview();
    else if (strcmp(topic, "options") == 0)
        print_options();
    else if (strcmp(topic, "functions") == 0)
        each_function(print_entry);
    else if ((function = function_behind(topic)))
        print_function(function);
    else
        return function_refuse_name(topic, err);
    return true;
}

bool help_print_version(void)
{
    puts("tensq " TENSQ_VERSION);
    int column = printf("Formats:");
    for (size_t i = 0; format_at(i); i++)
        column = print_words(format_at(i)->name, column, INDENT);
    puts("\nPlug-ins:");
    for (enum plugin_id id = 0; id < PLUGIN_COUNT; id++) {
        const struct plugin *plugin = plugin_at(id);
        bool loads = plugin_load(id, "", &(struct error){0}) != NULL;
        printf("%*s%-*s%s%s\n", INDENT, "", (int)sizeof "WAV and FLAC ", plugin->purpose,
               loads ? "available" : "missing: it needs ", loads ? "" : plugin->package);
    }
    return true;
}
