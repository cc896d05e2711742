/* Binding symbols by name. */
#include "base/shared_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

bool shared_library_load(const char *soname, const char *what, const struct shared_symbol *symbols,
                         size_t count, void *calls, struct error *err)
{
    errno = 0;
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    const char *cause = !library && errno == ENOMEM ? "out of memory: " : "";
    for (size_t i = 0; i < count; i++) {
        void *call = library ? dlsym(library, symbols[i].name) : NULL;
        if (!call)
            return error_set(err, "%scannot load %s: %s", cause, what, dlerror());
        memcpy((char *)calls + symbols[i].offset, &call, sizeof call);
    }
    return true;
}
