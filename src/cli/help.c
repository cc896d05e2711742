/* Laying the help out. scripts/generate/manual.py makes the manual page from two of its topics. */
#include "cli/help.h"

#include <stdio.h>

#include "base/sizes.h"
#include "cli/options.h"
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

static void print_functions(void)
{
    const struct function_group *group;
    for (size_t i = 0; (group = function_group_at(i)); i++) {
        printf("%s# %s\n", i > 0 ? "\n" : "", group->title);
        for (size_t j = 0; j < group->count; j++) {
            putchar('\n');
            print_function(&group->functions[j]);
        }
    }
}

static void print_overview(void)
{
    puts("tensq evaluates a NumPy-style program on tensors from files and pipes.\n\n"
         "Usage: tensq [OPTIONS] PROGRAM [[NAME=]PATH[#MEMBER][:DTYPE[:SHAPE]]...]\n"
         "       tensq [OPTIONS] -f FILE [INPUT...]\n"
         "       tensq diff [OPTIONS] ACTUAL EXPECTED\n"
         "       tensq info|stats [--json] INPUT...\n"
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
    puts("\n\nFunctions (`tensq help NAME` describes one):");
    const struct function_group *group;
    for (size_t i = 0; (group = function_group_at(i)); i++) {
        column = printf("  %s:", group->title);
        for (size_t j = 0; j < group->count; j++)
            column = print_words(function_name(&group->functions[j]).text, column, INDENT);
        putchar('\n');
    }
    puts("\nExit status: 0 for success, 1 if a check was false, 2 for any error.");
}

/* An operator, a cast and a name with NumPy's prefix each lead to a function. */
static const char *function_behind(const char *topic)
{
    const struct operation *operation = operator_infix(topic);
    enum dtype dtype;
    if (operation || (operation = operator_prefix(topic)))
        return operation->function;
    if (strncmp(topic, "np.", strlen("np.")) == 0)
        topic = strrchr(topic, '.') + 1;
    return dtype_from_name(topic, &dtype) ? "astype" : topic;
}

/* diff is a function too, and is shown as that. */
static bool is_command(const char *topic)
{
    static const char *const commands[] = {"help", "info", "stats", "devices"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(topic, commands[i]) == 0)
            return true;
    return false;
}

bool help_print(const char *topic, struct error *err)
{
    const struct function *function;
    const struct function_group *group;
    if (!topic || is_command(topic))
        print_overview();
    else if (strcmp(topic, "options") == 0)
        print_options();
    else if (strcmp(topic, "functions") == 0)
        print_functions();
    else if (function_find(function_behind(topic), &function, &group, err))
        print_function(function);
    else
        return false;
    return true;
}
