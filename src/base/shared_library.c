/* Binding symbols by name. */
#include "base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool shared_library_load(const char *soname, const char *what, const struct shared_symbol *symbols,
                         size_t count, void *calls, struct error *err)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < count; i++) {
        void *call = library ? dlsym(library, symbols[i].name) : NULL;
        if (!call)
            return error_set(err, "cannot load %s: %s", what, dlerror());
        memcpy((char *)calls + symbols[i].offset, &call, sizeof call);
    }
    return true;
}
