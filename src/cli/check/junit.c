/* One suite, named after the golden, with a case for each tensor. */
#include "cli/check/junit.h"

#include <stdio.h>

#include "cli/check/golden.h"
#include "cli/check/text.h"
#include "io/output.h"
#include "show/terminal/glyph.h"

/* A stream that escapes what is written to it into another. */
static ssize_t write_escaped(void *stream, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] && strchr("<>&\"", bytes[i]))
            fprintf(stream, "&#%d;", bytes[i]);
        else
            fputc(bytes[i], stream);
    }
    return (ssize_t)size;
}

struct document {
    FILE *markup, *text;
    const char *title;
};

static void print_attribute(const struct document *d, const char *name, const char *value)
{
    fprintf(d->markup, " %s=\"", name);
    while (*value)
        fputs(glyph_next(&value).text, d->text);
    fputc('"', d->markup);
}

static void print_case(const struct document *d, const struct finding *finding)
{
    fputs("    <testcase", d->markup);
    print_attribute(d, "classname", d->title);
    print_attribute(d, "name", *finding->name ? finding->name : d->title);
    if (finding->outcome == OUTCOME_EQUAL) {
        fputs("/>\n", d->markup);
        return;
    }
    const char *tag = finding->outcome == OUTCOME_ERROR ? "error" : "failure";
    fprintf(d->markup, ">\n      <%s message=\"", tag);
    text_print_headline(d->text, finding);
    fputs("\">", d->markup);
    text_print_headline(d->text, finding);
    fputc('\n', d->text);
    text_print_details(d->text, finding);
    fprintf(d->markup, "</%s>\n    </testcase>\n", tag);
}

static void print_suite(const struct document *d, const struct matcher *matcher,
                        const struct error *failure)
{
    size_t errors = 0, failures = 0;
    for (size_t i = 0; i < matcher->count; i++) {
        enum outcome outcome = matcher->findings[i]->outcome;
        errors += outcome == OUTCOME_ERROR;
        failures += outcome != OUTCOME_ERROR && outcome != OUTCOME_EQUAL;
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", d->markup);
    print_attribute(d, "name", d->title);
    fprintf(d->markup, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
            matcher->count + (failure != NULL), failures, errors + (failure != NULL));
    for (size_t i = 0; i < matcher->count; i++)
        print_case(d, matcher->findings[i]);
    if (failure)
        print_case(d, &(struct finding){"", OUTCOME_ERROR, .problem = failure->message});
    fputs("  </testsuite>\n</testsuites>\n", d->markup);
}

/* A stream to an output, which takes nothing after its first failure. */
struct outlet {
    struct output *output;
    struct error *err;
    bool is_sound;
};

static ssize_t write_out(void *cookie, const char *bytes, size_t size)
{
    struct outlet *outlet = cookie;
    outlet->is_sound = outlet->is_sound && output_write(outlet->output, bytes, size, outlet->err);
    return (ssize_t)size;
}

static bool compose(const struct check *check, const struct error *failure, struct output *output,
                    struct error *err)
{
    struct outlet outlet = {output, err, true};
    struct document d = {fopencookie(&outlet, "w", (cookie_io_functions_t){.write = write_out}),
                         .title = check->title};
    if (!d.markup)
        return error_set(err, "%s: out of memory", output->name);
    d.text = fopencookie(d.markup, "w", (cookie_io_functions_t){.write = write_escaped});
    if (d.text) {
        setbuf(d.text, NULL);
        print_suite(&d, &check->matcher, failure);
        fclose(d.text);
    } else {
        outlet.is_sound = error_set(err, "%s: out of memory", output->name);
    }
    fclose(d.markup);
    return outlet.is_sound;
}

bool junit_write(struct check *check, const struct error *failure)
{
    struct calculation *c = check->c;
    struct error *err = c->cx.err;
    const char *path = check->options->junit;
    struct output *output;
    return golden_is_spared(c->golden, path, err) && golden_report_is_apart(c, path) &&
           calculation_renew_outputs(c) && outputs_open(c->outputs, path, &output, err) &&
           compose(check, failure, output, err) && output_close(output, err) &&
           outputs_commit(c->outputs, err);
}
