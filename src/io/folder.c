/* Walking a folder. glibc's fts would do it, but crashes when it lacks memory. */
#include "io/folder.h"

#include "io/format.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool folder_is(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           !format_of_folder(path, &(struct folder_mark){0});
}

struct folder_walk {
    struct arena *arena;
    struct folder *folder;
    size_t root_length; /* with its slash */
    struct error *err;
};

/* The folders that lead to an entry, innermost first. A link back to one would never end. */
struct trail {
    struct stat status;
    const struct trail *outer;
};

static bool fail(const struct folder_walk *walk, const char *path, int cause)
{
    return error_set(walk->err, "%s: cannot list: %s", path, strerror(cause));
}

/* What hides behind a dot is mostly a tool's own, so there a file counts only by its extension. */
static bool is_clutter(const char *name)
{
    return (*name == '.' || strstr(name, "/.")) && !format_by_path(name);
}

static bool add_file(const struct folder_walk *walk, const char *path, bool is_special)
{
    struct folder *folder = walk->folder;
    if (is_clutter(path + walk->root_length))
        return true;
    folder->files =
        arena_grow(walk->arena, folder->files, folder->count, sizeof *folder->files, walk->err);
    if (folder->files)
        folder->files[folder->count++] =
            (struct folder_file){path, path + walk->root_length, is_special};
    return folder->files != NULL;
}

static const char *slash_after(const char *path)
{
    return *path && path[strlen(path) - 1] == '/' ? "" : "/";
}

static bool visit(const struct folder_walk *walk, const char *path, const struct trail *outer);

static bool visit_entries(const struct folder_walk *walk, const char *path,
                          const struct trail *trail)
{
    DIR *entries = opendir(path);
    if (!entries)
        return fail(walk, path, errno);
    bool sound = true;
    for (struct dirent *entry; sound && (errno = 0, entry = readdir(entries));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            strcmp(entry->d_name, ".git") == 0)
            continue;
        size_t size = strlen(path) + sizeof "/" + strlen(entry->d_name);
        char *inner = arena_alloc(walk->arena, size, 1, walk->err);
        if (inner)
            snprintf(inner, size, "%s%s%s", path, slash_after(path), entry->d_name);
        sound = inner && visit(walk, inner, trail);
    }
    sound = sound && (errno == 0 || fail(walk, path, errno));
    closedir(entries);
    return sound;
}

/* A link that leads nowhere is listed, and fails when it is read. */
static bool visit(const struct folder_walk *walk, const char *path, const struct trail *outer)
{
    struct trail trail = {.outer = outer};
    if (stat(path, &trail.status) != 0)
        return outer && errno == ENOENT ? add_file(walk, path, false) : fail(walk, path, errno);
    if (outer && !S_ISDIR(trail.status.st_mode))
        return add_file(walk, path, !S_ISREG(trail.status.st_mode));
    if (outer && format_of_folder(path, &(struct folder_mark){0}))
        return add_file(walk, path, false);
    for (; outer; outer = outer->outer)
        if (outer->status.st_dev == trail.status.st_dev &&
            outer->status.st_ino == trail.status.st_ino)
            return fail(walk, path, ELOOP);
    return visit_entries(walk, path, &trail);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct folder_file *)a)->name, ((const struct folder_file *)b)->name);
}

bool folder_list(struct arena *arena, const char *path, struct folder *folder, struct error *err)
{
    *folder = (struct folder){0};
    struct folder_walk walk = {arena, folder, strlen(path) + strlen(slash_after(path)), err};
    bool listed = visit(&walk, path, NULL);
    if (listed && folder->count > 0)
        qsort(folder->files, folder->count, sizeof *folder->files, by_name);
    return listed;
}

bool folder_file_check(const struct folder_file *file, struct error *err)
{
    return !file->is_special ||
           error_set(err, "%s: a pipe, socket or device in a folder is not read", file->path);
}
