/* Telling whether two paths lead to one place. */
#include "cli/check/golden.h"

#include "io/folder.h"
#include "io/format.h"
#include "show/formats.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* As realpath, but the last part need not exist. */
static bool resolve(const char *path, char whole[PATH_MAX])
{
    if (realpath(path, whole))
        return true;
    char folder[PATH_MAX], found[PATH_MAX];
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    snprintf(folder, sizeof folder, "%.*s.", (int)(base - path), path);
    return realpath(folder, found) && snprintf(whole, PATH_MAX, "%s/%s", found, base) < PATH_MAX;
}

/* Whether `output` is the file `other`, or lies in that folder. Either may be NULL. */
static bool overlaps(const char *other, const char *output)
{
    char outer[PATH_MAX], inner[PATH_MAX];
    struct stat a, b;
    if (!other || !output || strcmp(other, "-") == 0 || strcmp(output, "-") == 0 ||
        !resolve(other, outer) || !resolve(output, inner))
        return false;
    size_t length = strlen(outer);
    return (strncmp(outer, inner, length) == 0 && (!inner[length] || inner[length] == '/')) ||
           (stat(outer, &a) == 0 && stat(inner, &b) == 0 && a.st_dev == b.st_dev &&
            a.st_ino == b.st_ino);
}

bool golden_is_spared(const char *golden, const char *output, struct error *err)
{
    if (!overlaps(golden, output))
        return true;
    error_set(err, "the output %s would be written over the golden %s", output, golden);
    return error_hint(err, "give it another path; only --update writes a golden");
}

bool golden_folders_are_apart(const char *actual, const char *golden, struct error *err)
{
    return overlaps(actual, golden) == overlaps(golden, actual) ||
           error_set(err, "--update needs folders apart, and of %s and %s one lies in the other",
                     actual, golden);
}

/* Nothing is lost when two outputs go to a terminal or a pipe. */
static bool is_replaced(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode);
}

bool golden_outputs_are_apart(const char *golden, const char *const outputs[], size_t count,
                              struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!golden_is_spared(golden, outputs[i], err))
            return false;
        for (size_t j = 0; j < i; j++)
            if (overlaps(outputs[j], outputs[i]) && is_replaced(outputs[i]))
                return error_set(err, "two outputs name the same file: %s and %s", outputs[j],
                                 outputs[i]);
    }
    return true;
}

/* Any part of the word before a suffix may be the path, even if the suffix is refused. An earlier
 * report may lie in a folder that is compared, and its extension tells it from the data. */
static bool names_as_input(const char *word, const char *report)
{
    const struct format *format = output_format_by_path(report);
    char path[PATH_MAX];
    for (size_t length = 0, end = strlen(word); length <= end && length < PATH_MAX; length++) {
        if (length == 0 || (length < end && !strchr("#:", word[length])))
            continue;
        snprintf(path, sizeof path, "%.*s", (int)length, word);
        if ((!folder_is(path) || (format && format->read)) &&
            overlaps(strcmp(path, "-") == 0 ? "/dev/stdin" : path, report))
            return true;
    }
    return false;
}

bool golden_report_is_apart(struct calculation *c, const char *report)
{
    const struct options *options = c->options;
    struct stat status;
    if (!report || strcmp(report, "-") == 0 || stat(report, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return true;
    bool is_input = inputs_include(c->inputs, report) || overlaps(options->program_file, report) ||
                    names_as_input("-", report) ||
                    (options->expect && !c->golden && names_as_input(options->expect, report));
    /* A shard is an input that no word names, and that the run may never have opened. */
    is_input |= output_format_by_path(report) == output_format_by_name("safetensors");
    for (size_t i = 0; !is_input && i < options->word_count; i++) {
        const char *word = options->words[i], *value = strchr(word, '=');
        is_input = names_as_input(word, report) || (value && names_as_input(value + 1, report));
    }
    if (!is_input)
        return true;
    error_set(c->cx.err, "the report %s would be written over an input", report);
    return error_hint(c->cx.err, "give it another path");
}
