/* Naming inputs. */
#include "cli/bind.h"

#include <unistd.h>

#include "base/sizes.h"
#include "syntax/names.h"
#include "value/alias.h"
#include "value/found.h"
#include "value/list.h"
#include "value/number.h"

static const char *const unnamed_names[] = {"x", "y", "z"};

static bool bind_once(struct calculation *c, const char *name, struct value value)
{
    if (program_look_up(c->machine, name).kind != VALUE_UNSET) {
        error_set(c->cx.err, "the name '%s' is given twice", name);
        return c->unnamed_count > 0 &&
               error_hint(c->cx.err, "unnamed inputs are x, y and z, and together `inputs`");
    }
    return program_bind(c->machine, name, value);
}

/* `name` is NULL if the input has none of its own. */
static bool request_input(struct calculation *c, const char *text, const char *name,
                          struct input_request *request)
{
    if (!calculation_request(c, text, request))
        return false;
    if (name && c->unit) {
        const struct tree *tree = &c->unit->tree;
        request->may_be_list = names_uses(tree, name) & USE_AS_LIST;
        request->fields = names_uses(tree, "inputs") ? NULL : names_fields(tree, name);
    }
    return true;
}

static struct data *open_data(struct calculation *c, const char *text, const char *name)
{
    struct input_request request;
    struct data *data = arena_alloc(c->arena, 1, sizeof *data, c->cx.err);
    return data && request_input(c, text, name, &request) &&
                   calculation_open(c, c->inputs, &request, data)
               ? data
               : NULL;
}

/* The data may be NULL, for a failure. */
static bool take_data(struct calculation *c, const struct data *data, struct value *value)
{
    if (!data || !value_from_data(&c->cx, data, value))
        return false;
    const struct metadata *own = data->metadata;
    if (!c->metadata && own && (own->count > 0 || own->problem))
        c->metadata = own;
    return true;
}

static bool read_standard_input(struct host *host, struct value *value)
{
    struct calculation *c = calculation_of(host);
    if (isatty(STDIN_FILENO)) {
        error_set(c->cx.err, "nothing binds x, and standard input is a terminal");
        return error_hint(c->cx.err, "name a file after the program, or pipe one in");
    }
    progress_resume(&c->monitor.progress, 0);
    bool opened = take_data(c, open_data(c, "-", "x"), value);
    progress_pause(&c->monitor.progress);
    return opened;
}

/* Splits NAME=REST. Sets `name` to NULL if the word is not of that form. */
static bool split_name(struct context *cx, const char *word, const char **name, const char **rest)
{
    size_t length = strcspn(word, "=");
    *name = NULL;
    if (!word[length] || !syntax_is_name(word, length))
        return true;
    *rest = word + length + 1;
    return (*name = arena_copy(cx->arena, word, length, cx->err)) != NULL;
}

static bool read_argument(struct calculation *c, const char *word, struct named_input *named)
{
    struct context *cx = &c->cx;
    const char *json;
    struct input_request request = {0};
    *named = (struct named_input){.data = arena_alloc(c->arena, 1, sizeof *named->data, cx->err),
                                  .is_argument = true};
    if (!named->data || !split_name(cx, word, &named->name, &json))
        return false;
    if (!named->name)
        return error_set(cx->err, "--arg takes NAME=JSON, not '%s'", word);
    return (request.path = arena_print(c->arena, cx->err, "--arg %s", named->name)) &&
           inputs_parse_json(c->inputs, &request, json, strlen(json), named->data, cx->err);
}

/* A scalar of --arg is weak, unless it is typed JSON. */
static bool bind_named(struct calculation *c, const struct named_input *named)
{
    struct value value;
    return take_data(c, named->data, &value) &&
           (named->is_argument
                ? value.kind != VALUE_TENSOR || value.node->shape->rank > 0 ||
                      !named->data->source->untyped || number_force(&c->cx, value.node, &value)
                : alias_attach(&c->cx, &value)) &&
           bind_once(c, named->name, value);
}

/* Sets `name` to NULL for an unnamed input. */
static bool split_input(struct context *cx, const char *word, const char **name, const char **path)
{
    *name = NULL;
    *path = word;
    return !strchr(word, '=') || access(word, F_OK) == 0 || split_name(cx, word, name, path);
}

static bool bind_input(struct calculation *c, const char *word, struct list *unnamed)
{
    const char *name, *path;
    struct value value;
    if (!split_input(&c->cx, word, &name, &path))
        return false;
    if (name)
        return bind_named(c, &(struct named_input){name, open_data(c, path, name)});
    if (c->unnamed_count < COUNT_OF(unnamed_names))
        name = unnamed_names[c->unnamed_count];
    c->unnamed[c->unnamed_count++] = word;
    return take_data(c, open_data(c, path, name), &value) && alias_attach(&c->cx, &value) &&
           list_append(&c->cx, unnamed, value) && (!name || bind_once(c, name, value));
}

bool bind_inputs(struct calculation *c, const char **words, size_t count)
{
    struct value all;
    struct named_input named;
    struct list *unnamed = list_create(&c->cx, count, &all);
    if (!unnamed || !(c->unnamed = arena_alloc(c->cx.arena, count, sizeof *c->unnamed, c->cx.err)))
        return false;
    c->host.read_default = c->unit ? read_standard_input : NULL;
    for (size_t i = 0; !c->outer && i < c->options->binding_count; i++)
        if (!read_argument(c, c->options->bindings[i], &named) || !bind_named(c, &named))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!bind_input(c, words[i], unnamed))
            return false;
    return c->unnamed_count == 0 || bind_once(c, "inputs", all);
}

bool bind_open_named(struct calculation *c, const char **words, size_t count)
{
    size_t arguments = c->options->binding_count;
    struct error *err = c->cx.err;
    if (!(c->named = arena_alloc(c->arena, arguments + count, sizeof *c->named, err)) ||
        !(c->unnamed = arena_alloc(c->arena, count, sizeof *c->unnamed, err)))
        return false;
    for (; c->named_count < arguments; c->named_count++)
        if (!read_argument(c, c->options->bindings[c->named_count], &c->named[c->named_count]))
            return false;
    for (size_t i = 0; i < count; i++) {
        struct named_input *named = &c->named[c->named_count];
        const char *path;
        if (!split_input(&c->cx, words[i], &named->name, &path) ||
            (named->name && !(named->data = open_data(c, path, named->name))))
            return false;
        if (named->name)
            c->named_count++;
        else
            c->unnamed[c->unnamed_count++] = words[i];
    }
    return true;
}

bool bind_from_outer(struct calculation *c)
{
    for (size_t i = 0; i < c->outer->named_count; i++)
        if (!bind_named(c, &c->outer->named[i]))
            return false;
    return true;
}

bool bind_request_x(struct calculation *c, const char *word, struct input_request *request)
{
    return request_input(c, word, "x", request);
}

bool bind_x(struct calculation *c, struct data *data)
{
    return bind_named(c, &(struct named_input){"x", data});
}

bool bind_check_used(struct calculation *c)
{
    if (c->outer || names_uses(&c->unit->tree, "inputs"))
        return true;
    for (size_t i = 0; i < c->unnamed_count; i++) {
        if (i < COUNT_OF(unnamed_names) && names_uses(&c->unit->tree, unnamed_names[i]))
            continue;
        error_set(c->cx.err, "the program never uses the input %s", c->unnamed[i]);
        return error_hint(
            c->cx.err, "unnamed inputs are x, y and z in order, and all of them the list `inputs`");
    }
    return true;
}
