/* Loading a library when it is first needed, so that other runs start without it. */
#ifndef TENSQ_BASE_SHARED_LIBRARY_H
#define TENSQ_BASE_SHARED_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* A function of the library, and the place of its pointer in the caller's structure. */
struct shared_symbol {
    const char *name;
    size_t offset;
};

/* For such a structure. */
#define SHARED_FIELD(name) __typeof__(name) *(name);

/* Fills in the structure. The library then stays loaded. `what` names it in a message. */
bool shared_library_load(const char *soname, const char *what, const struct shared_symbol *symbols,
                         size_t count, void *calls, struct error *err);

#endif
