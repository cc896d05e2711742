/* Names: a function's own, a program's, and behind those the constants and the library. */
#ifndef TENSQ_LANG_VARIABLES_H
#define TENSQ_LANG_VARIABLES_H

#include "lang/machine.h"
#include "value/alias.h"

/* NULL with the error set. */
struct unit *unit_parse(struct context *cx, struct program_text text, struct scope *scope);

bool scope_bind(struct context *cx, struct scope *scope, const char *name, struct value value);

/* Gives an unset value if the name is not bound. */
struct value scope_look_up(const struct scope *scope, const char *name);

/* Makes the step remember its binding. */
bool variable_find_binding(struct machine *m, const struct step *name);

/* Where the step's name keeps its value, which may be unset; or NULL with the error set. */
static inline const struct value *variable_slot(struct machine *m, const struct step *name)
{
    static const struct value unset = {VALUE_UNSET};
    if (name->variable.is_local) {
        const struct frame *frame = m->frame;
        for (int hops = name->variable.hops; hops > 0; hops--)
            frame = frame->outer;
        return &frame->slots[name->variable.slot];
    }
    if (!m->unit->scope)
        return &unset;
    return name->binding || variable_find_binding(m, name)
               ? &((struct binding *)name->binding)->field.value
               : NULL;
}

/* The value that a name has if the program has not bound it. */
bool variable_get_builtin(struct machine *m, const struct step *name, struct value *value);

static inline bool variable_get(struct machine *m, const struct step *name, struct value *value)
{
    const struct value *slot = variable_slot(m, name);
    if (!slot || slot->kind == VALUE_UNSET)
        return slot && variable_get_builtin(m, name, value);
    *value = *slot;
    return alias_check(m->cx, value->alias, m->unit->scope ? name->text : NULL);
}

/* What a call of the name calls. A name whose value cannot be called does not hide the library. */
bool variable_get_callee(struct machine *m, const struct step *name, struct value *callee);

/* An unset value unbinds it. */
bool variable_set(struct machine *m, const struct step *name, const struct value *value);

/* A constant such as pi, or a dtype. False, and nothing is wrong, if there is none of that name. */
bool constant_find(const char *name, struct value *value);

/* A function of the library as a value. */
bool value_of_entry(struct context *cx, struct entry *entry, enum call_manner manner,
                    struct value *value);

#endif
