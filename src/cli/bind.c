/* Naming inputs. */
#include "cli/bind.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <unistd.h>

#include "base/sizes.h"
#include "syntax/names.h"
#include "value/alias.h"
#include "value/found.h"
#include "value/list.h"
#include "value/number.h"

static const char *const unnamed_names[] = {"x", "y", "z"};

static bool may_be_list(const struct calculation *c, const char *name)
{
    return name && c->unit && names_uses(&c->unit->tree, name) & USE_AS_LIST;
}

static bool bind_once(struct calculation *c, const char *name, struct value value)
{
    if (program_look_up(c->machine, name).kind != VALUE_UNSET) {
        error_set(c->cx.err, "the name '%s' is given twice", name);
        return c->unnamed_count > 0 &&
               error_hint(c->cx.err, "unnamed inputs are x, y and z, and together `inputs`");
    }
    return program_bind(c->machine, name, value);
}

static bool open_input(struct calculation *c, const char *text, bool list_wanted,
                       struct value *value)
{
    struct input_request request;
    if (!calculation_request(c, text, &request))
        return false;
    request.may_be_list = list_wanted;
    if (!calculation_read(c, c->inputs, &request, value))
        return false;
    const struct metadata *own = value->origin->metadata;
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
    bool opened = open_input(c, "-", may_be_list(c, "x"), value);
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

/* A string or null is no data, but can be a key, a dtype or an axis. For anything else the error
 * is left as it is. */
static bool read_label(struct context *cx, const char *json, struct value *value)
{
    cJSON *item = cJSON_ParseWithOpts(json, NULL, true);
    const char *text = cJSON_GetStringValue(item);
    bool is_null = cJSON_IsNull(item);
    if (text)
        text = arena_copy(cx->arena, text, strlen(text), cx->err);
    cJSON_Delete(item);
    *value = (struct value){is_null ? VALUE_NONE : VALUE_STRING, .string = text};
    return is_null || text;
}

static bool bind_argument(struct calculation *c, const char *word)
{
    struct context *cx = &c->cx;
    const char *name, *json;
    char label[ERROR_HINT_SIZE];
    struct value value;
    struct data *data = arena_alloc(cx->arena, 1, sizeof *data, cx->err);
    if (!data || !split_name(cx, word, &name, &json))
        return false;
    if (!name)
        return error_set(cx->err, "--arg takes NAME=JSON, not '%s'", word);
    snprintf(label, sizeof label, "--arg %s", name);
    const char *origin = arena_copy(cx->arena, label, strlen(label), cx->err);
    if (!origin)
        return false;
    if (inputs_parse_json(c->inputs, origin, json, data, cx->err)
            ? !value_from_data(cx, data, &value)
            : !read_label(cx, json, &value))
        return false;
    /* A scalar is weak, unless it is typed JSON. */
    if (value.kind == VALUE_TENSOR && value.node->shape->rank == 0 && data->source->untyped &&
        !number_force(cx, value.node, &value))
        return false;
    return bind_once(c, name, value);
}

static bool bind_input(struct calculation *c, const char *word, struct list *unnamed)
{
    const char *name = NULL, *path = word;
    struct value value;
    if (strchr(word, '=') && access(word, F_OK) != 0 && !split_name(&c->cx, word, &name, &path))
        return false;
    bool named = name != NULL;
    if (!named && c->unnamed_count < COUNT_OF(unnamed_names))
        name = unnamed_names[c->unnamed_count];
    if (!named)
        c->unnamed[c->unnamed_count++] = word;
    return open_input(c, path, may_be_list(c, name), &value) && alias_attach(&c->cx, &value) &&
           (named || list_append(&c->cx, unnamed, value)) && (!name || bind_once(c, name, value));
}

bool bind_inputs(struct calculation *c, const char **words, size_t count)
{
    struct value all;
    struct list *unnamed = list_create(&c->cx, count, &all);
    if (!unnamed || !(c->unnamed = arena_alloc(c->cx.arena, count, sizeof *c->unnamed, c->cx.err)))
        return false;
    c->host.read_default = c->unit ? read_standard_input : NULL;
    for (size_t i = 0; i < c->options->binding_count; i++)
        if (!bind_argument(c, c->options->bindings[i]))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!bind_input(c, words[i], unnamed))
            return false;
    return c->unnamed_count == 0 || bind_once(c, "inputs", all);
}

bool bind_check_used(struct calculation *c)
{
    if (names_uses(&c->unit->tree, "inputs"))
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
