/* Telling whether two paths lead to one place. */
#include "cli/check/golden.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* As realpath, but the last part need not exist. */
static bool resolve(const char *path, char whole[PATH_MAX])
{
    if (realpath(path, whole))
        return true;
    char folder[PATH_MAX], found[PATH_MAX];
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    snprintf(folder, sizeof folder, "%.*s.", (int)(base - path), path);
    return realpath(folder, found) && snprintf(whole, PATH_MAX, "%s/%s", found, base) < PATH_MAX;
}

bool golden_is_spared(const char *golden, const char *output, struct error *err)
{
    char g[PATH_MAX], o[PATH_MAX];
    struct stat a, b;
    if (!golden || !output || strcmp(golden, "-") == 0 || strcmp(output, "-") == 0 ||
        !resolve(golden, g) || !resolve(output, o))
        return true;
    size_t length = strlen(g);
    bool within = strncmp(g, o, length) == 0 && (!o[length] || o[length] == '/');
    if (!within &&
        (stat(g, &a) != 0 || stat(o, &b) != 0 || a.st_dev != b.st_dev || a.st_ino != b.st_ino))
        return true;
    error_set(err, "the output %s would be written over the golden %s", output, golden);
    return error_hint(err, "give it another path; only --update writes a golden");
}
