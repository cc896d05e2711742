#include <stdlib.h>
static inline long tune_value(const char *name, long fallback)
{
    const char *v = getenv(name);
    return v ? atol(v) : fallback;
}
#define tune(name, fallback) tune_value("TUNE_" name, fallback)
