/* Assignments. A *place* is a name with any subscripts and attributes. Changing what is there gives
 * each value on the way to it a new alias (see value/alias.h), and the name the outermost. */
#ifndef TENSQ_LANG_ASSIGN_H
#define TENSQ_LANG_ASSIGN_H

#include "lang/machine.h"
#include "lang/variables.h"

enum { PLACE_KEYS_MAX = 64 };

/* A place whose subscripts have been evaluated. They lie on the stack. */
struct place {
    const struct step *name;
    int count;
    struct place_key {
        const struct step *step;
        size_t first, count; /* on the stack; an attribute is a string */
    } keys[PLACE_KEYS_MAX];
};

/* From the steps up to `end`, which may be NULL. */
bool place_evaluate(struct machine *m, const struct step *steps, const struct step *end,
                    struct place *place);

/* Puts back a value that was taken from the place, and has been updated since. */
bool place_restore(struct machine *m, const struct place *place, struct value value);

/* Gives a target a value that is held. */
bool assign(struct machine *m, const struct step *target, struct value value);

bool assign_augmented(struct machine *m, const struct statement *statement);

bool assign_delete(struct machine *m, const struct step *target);

/* The same for the top of the stack, without copying a number on the way. */
static inline bool assign_top(struct machine *m, const struct step *target)
{
    const struct value *top = machine_top(m);
    return target->kind == STEP_NAME && !target->next && !top->alias ? variable_set(m, target, top)
                                                                     : assign(m, target, *top);
}

#endif
