/* Modules: the prefixes of the library, such as `np`, and the .tq files that a program imports. */
#ifndef TENSQ_LANG_MODULES_H
#define TENSQ_LANG_MODULES_H

#include "lang/machine.h"

struct module {
    const char *name;
    const char *prefix;  /* of the functions that have another meaning in it */
    bool has_library;    /* all the other functions are in it too */
    const char *floats;  /* or just these, with MANNER_FLOATS */
    struct scope *scope; /* of a file */
};

/* The prefixes that need no import. False, and nothing is wrong, for any other name. */
bool module_find_prefix(const char *name, struct value *module);

bool module_member(struct machine *m, const struct module *module, const char *name,
                   struct value *member);

bool module_import(struct machine *m, const struct statement *import);

#endif
