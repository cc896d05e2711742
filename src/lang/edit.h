/* Setting and deleting the items of one tensor, list or record. `base` gets its new alias. */
#ifndef TENSQ_LANG_EDIT_H
#define TENSQ_LANG_EDIT_H

#include "lang/index.h"

/* base[subscripts] = value, or for an unset one `del`. `is_same` if the value is the item that is
 * there, updated, which even a tuple allows. */
bool edit_item(struct machine *m, struct value *base, const struct subscripts *subscripts,
               struct value value, bool is_same);

/* Appends all the items of a value to a list. */
bool edit_extend(struct context *cx, struct value *list, struct value items);

#endif
