/* Which files are open. */
#include "io/hdf5/libhdf5/file.h"

#include "io/plugin.h"
#include "io/watchdog.h"

enum { OPEN_FILES_MAX = 8 };

/* The latest first. */
static struct h5_file *open_files[OPEN_FILES_MAX];

static void close_file(struct h5_file *file)
{
    for (int i = 0; i < OPEN_FILES_MAX; i++)
        open_files[i] = open_files[i] == file ? NULL : open_files[i];
    if (file->id >= 0)
        H5Fclose(file->id);
    file->id = H5I_INVALID_HID;
    memset(file->recent, 0, sizeof file->recent);
}

static void release(void *object)
{
    struct h5_file *file = object;
    plugin_enter(file->bytes.input->name);
    h5_silence();
    close_file(file);
    plugin_leave();
}

struct h5_file *h5_file_create(struct input *input, struct error *err)
{
    struct h5_file *file = arena_alloc(input->arena, 1, sizeof *file, err);
    if (!file)
        return NULL;
    file->bytes.input = input;
    file->id = H5I_INVALID_HID;
    return arena_defer(input->arena, release, file, err) ? file : NULL;
}

static bool bring_to_front(struct h5_file *file, struct error *err)
{
    const char *name = file->bytes.input->name;
    int place = OPEN_FILES_MAX - 1;
    for (; place >= 0; place--)
        if (file->id >= 0 ? open_files[place] == file
                          : !open_files[place] || open_files[place]->users == 0)
            break;
    if (place < 0)
        return error_set(err, "%s: links lead to it through more than %d files", name,
                         OPEN_FILES_MAX);
    if (open_files[place] && open_files[place] != file)
        close_file(open_files[place]);
    if (file->id < 0 && (file->id = h5_driver_open(&file->bytes, H5P_DEFAULT)) < 0)
        return h5_fail(&file->bytes, name, err);
    memmove(open_files + 1, open_files, (size_t)place * sizeof *open_files);
    open_files[0] = file;
    return true;
}

bool h5_file_enter(struct h5_file *file, struct error *err)
{
    plugin_enter(file->bytes.input->name);
    watchdog_mark();
    h5_silence();
    if (bring_to_front(file, err)) {
        file->users++;
        return true;
    }
    plugin_leave();
    return false;
}

void h5_file_leave(struct h5_file *file)
{
    file->users--;
    plugin_leave();
}

hid_t h5_file_follow(const struct h5_file *file, hobj_ref_t reference)
{
    return H5Rdereference2(file->id, H5P_DEFAULT, H5R_OBJECT, &reference);
}

hid_t h5_file_dataset(struct h5_file *file, hobj_ref_t reference)
{
    int place = 0;
    while (place < H5_RECENT_MAX - 1 && file->recent[place].reference != reference)
        place++;
    struct h5_recent found = file->recent[place];
    if (found.reference != reference) {
        if (found.reference)
            H5Oclose(found.id);
        found.id = h5_file_follow(file, reference);
        found.reference = found.id < 0 ? 0 : reference;
    }
    memmove(file->recent + 1, file->recent, (size_t)place * sizeof found);
    file->recent[0] = found;
    return found.id;
}
