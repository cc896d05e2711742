/* Keeping names within a folder. */
#include "io/beside.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* With its slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && descriptors_named_by(path) == DESCRIPTOR_NONE ? (int)(slash + 1 - path) : 0;
}

static bool fail_outside(const struct input *input, const char *name, struct error *err)
{
    return error_set(err, "%s: '%s' leads outside the folder of the file that names it",
                     input->name, name);
}

const char *beside_path(const struct input *input, struct arena *arena, const char *name,
                        struct error *err)
{
    bool is_outside = *name == '/';
    for (const char *part = name; *part; part += strcspn(part, "/"), part += *part == '/')
        is_outside |= strcspn(part, "/") == strlen("..") && strncmp(part, "..", strlen("..")) == 0;
    if (is_outside) {
        fail_outside(input, name, err);
        return NULL;
    }
    const char *path = input->request.path;
    return arena_print(arena, err, "%.*s%s%s", folder_length(path), path,
                       strcmp(name, "-") == 0 ? "./" : "", name);
}

static bool lies_in(const char *path, const char *folder, size_t length)
{
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || !path[length] || path[length] == '/');
}

bool beside_check(const struct input *input, const char *path, struct error *err)
{
    const char *own = input->request.path;
    char target[PATH_MAX], typed[PATH_MAX], real[PATH_MAX];
    if (!realpath(path, target))
        return errno == ENOENT || errno == ENOTDIR ||
               error_set(err, "%s: cannot open: %s", path, strerror(errno));
    snprintf(typed, sizeof typed, "%.*s.", folder_length(own), own);
    if (realpath(typed, real) && lies_in(target, real, strlen(real)))
        return true;
    bool is_file = strcmp(own, "-") != 0 && descriptors_named_by(own) == DESCRIPTOR_NONE;
    int length = is_file && realpath(own, real) ? folder_length(real) : 0;
    return (length > 0 && folder_length(target) == length &&
            strncmp(target, real, (size_t)length) == 0) ||
           fail_outside(input, path, err);
}

static bool has_path(const void *input, const void *path)
{
    return strcmp(((const struct input *)input)->request.path, path) == 0;
}

bool beside_open(struct input *input, const char *name, struct input **other, struct error *err)
{
    const char *path = beside_path(input, input->arena, name, err);
    if (!path)
        return false;
    uint64_t hash = table_hash(0, path, strlen(path));
    return (*other = table_find(&input->others, hash, has_path, path)) ||
           (beside_check(input, path, err) && input_open_other(input, path, other, err) &&
            input_spool(*other, 0, err) &&
            table_add(&input->others, input->arena, hash, *other, err));
}
