/* Walking a folder. */
#include "io/folder.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool folder_is(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool add_file(struct arena *arena, const FTSENT *entry, struct folder *folder,
                     struct error *err)
{
    const char *path = arena_copy(arena, entry->fts_path, entry->fts_pathlen, err);
    if (!path || !(folder->files =
                       arena_grow(arena, folder->files, folder->count, sizeof *folder->files, err)))
        return false;
    size_t length = entry->fts_namelen;
    for (const FTSENT *up = entry->fts_parent; up->fts_level > FTS_ROOTLEVEL; up = up->fts_parent)
        length += up->fts_namelen + strlen("/");
    folder->files[folder->count++] = (struct folder_file){path, path + entry->fts_pathlen - length};
    return true;
}

static bool visit_all(struct arena *arena, FTS *walk, struct folder *folder, struct error *err)
{
    for (FTSENT *entry; errno = 0, (entry = fts_read(walk));) {
        int info = entry->fts_info;
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS || info == FTS_DC)
            return error_set(err, "%s: cannot list: %s", entry->fts_path,
                             strerror(info == FTS_DC ? ELOOP : entry->fts_errno));
        else if (info != FTS_D && info != FTS_DP && !add_file(arena, entry, folder, err))
            return false;
    }
    return errno == 0 || error_set(err, "cannot list a folder: %s", strerror(errno));
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct folder_file *)a)->name, ((const struct folder_file *)b)->name);
}

bool folder_list(struct arena *arena, const char *path, struct folder *folder, struct error *err)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_set(err, "%s: cannot list: %s", path, strerror(errno));
    *folder = (struct folder){0};
    bool listed = visit_all(arena, walk, folder, err);
    fts_close(walk);
    if (listed && folder->count > 0)
        qsort(folder->files, folder->count, sizeof *folder->files, by_name);
    return listed;
}
