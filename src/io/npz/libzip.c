/* Binding libzip. The Makefile gives LIBZIP_SONAME, which differs between distributions. */
#include "io/npz/libzip.h"

#include <dlfcn.h>
#include <string.h>

#include "base/sizes.h"

_Static_assert(sizeof LIBZIP_SONAME > 1,
               "libzip.so was not found: install it, or set LIBZIP_SONAME");

#define LIBZIP_SYMBOL(name) {#name, offsetof(struct libzip, name)},

bool libzip_load(struct libzip *libzip, const char *name, struct error *err)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {EACH_LIBZIP_CALL(LIBZIP_SYMBOL)};
    void *library = dlopen(LIBZIP_SONAME, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *call = library ? dlsym(library, symbols[i].name) : NULL;
        if (!call)
            return error_set(err, "%s: cannot load libzip, which reads .npz files: %s", name,
                             dlerror());
        memcpy((char *)libzip + symbols[i].offset, &call, sizeof call);
    }
    return true;
}
