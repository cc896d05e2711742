/* Binding libzip. The Makefile gives LIBZIP_SONAME, which differs between distributions. */
#include "io/zip/libzip.h"

#include "base/sizes.h"

_Static_assert(sizeof LIBZIP_SONAME > 1,
               "libzip.so was not found: install it, or set LIBZIP_SONAME");

#define LIBZIP_SYMBOL(name) {#name, offsetof(struct libzip, name)},

bool libzip_load(struct libzip *libzip, const char *name, struct error *err)
{
    static const struct shared_symbol symbols[] = {EACH_LIBZIP_CALL(LIBZIP_SYMBOL)};
    return shared_library_load(LIBZIP_SONAME, "libzip, which reads .npz and .pt files", symbols,
                               COUNT_OF(symbols), libzip, err) ||
           error_set(err, "%s: %s", name, err->message);
}
