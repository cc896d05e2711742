/* The evaluator as the command sees it. */
#include "lang/program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "lang/calls.h"
#include "lang/machine.h"
#include "lang/variables.h"

static bool write_value(struct interpreter *interpreter, struct value value)
{
    struct machine *m = (struct machine *)interpreter;
    return m->failures > 0 || m->host->write(m->host, value);
}

struct machine *machine_create(struct context *cx, struct host *host)
{
    struct machine *m = arena_alloc(cx->arena, 1, sizeof *m, cx->err);
    struct scope *scope = m ? arena_alloc(cx->arena, 1, sizeof *scope, cx->err) : NULL;
    if (!scope)
        return NULL;
    *m = (struct machine){{call_definition, write_value},
                          cx,
                          host,
                          scope,
                          .stack_start = (uintptr_t)__builtin_frame_address(0)};
    cx->interpreter = &m->interpreter;
    return m;
}

bool program_read(struct arena *arena, const char *path, struct program_text *program,
                  struct error *err)
{
    char *text = budget_alloc(arena->budget, SYNTAX_SIZE_MAX + 2, err);
    if (!text)
        return false;
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    bool read = fd < 0
                    ? error_set(err, "%s: cannot open: %s", path, strerror(errno))
                    : file_read(fd, path, FILE_IN_ORDER, text, SYNTAX_SIZE_MAX + 1, &length, err);
    if (fd >= 0)
        close(fd);
    *program =
        (struct program_text){read ? arena_copy(arena, text, length, err) : NULL, length, path};
    budget_free(arena->budget, text);
    return program->text != NULL;
}

struct unit *program_parse(struct machine *m, struct program_text text)
{
    return unit_parse(m->cx, text, m->main);
}

bool program_run(struct machine *m, const struct unit *unit, struct ending *ending)
{
    m->checks = m->failures = 0;
    bool ran = execute_unit(m, unit, ending);
    m->cx->rounds = 0;
    ending->checks = m->checks;
    ending->failures = m->failures;
    if (!ran || m->failures > 0)
        ending->value = (struct value){VALUE_UNSET};
    return ran || m->failures > 0;
}

bool program_bind(struct machine *m, const char *name, struct value value)
{
    return scope_bind(m->cx, m->main, name, value);
}

struct value program_look_up(const struct machine *m, const char *name)
{
    return scope_look_up(m->main, name);
}

void program_each_name(const struct machine *m, void (*visit)(void *context, const char *name),
                       void *context)
{
    for (const struct binding *binding = m->main->bindings; binding; binding = binding->next)
        if (binding->field.value.kind != VALUE_UNSET)
            visit(context, binding->field.key);
}

void program_end(struct machine *m, struct value result)
{
    struct context *cx = m->cx;
    value_hold(cx, result, 1);
    for (struct binding *binding = m->main->bindings; binding; binding = binding->next) {
        value_hold(cx, binding->field.value, -1);
        binding->field.value = (struct value){VALUE_UNSET};
    }
    if (!result.why)
        value_collect(cx, 0);
    value_hold(cx, result, -1);
}
