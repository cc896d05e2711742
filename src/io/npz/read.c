/* Reading .npz: a record with a field for each member, of which only the header is read. */
#include "io/archive.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/stored.h"
#include "io/zip/directory.h"

/* The length of the name without the ending; all of it if it has another. */
static size_t length_before(const char *name, const char *ending)
{
    size_t length = strlen(name), rest = strlen(ending);
    return length >= rest && strcmp(name + length - rest, ending) == 0 ? length - rest : length;
}

static bool check_no_workbook(const struct input *input, const char *name, struct error *err)
{
    return !name[length_before(name, "xl/workbook.xml")] ||
           error_set(err, "%s: the file is an Excel workbook, not an .npz archive", input->name) ||
           error_hint(err, "save the sheet as CSV");
}

static bool add_member(struct archive *archive, struct directory *directory, size_t index,
                       struct arena *scratch, struct error *err)
{
    struct input *input = archive->input;
    const char *name = directory_name(directory, index, err);
    if (!name || !check_no_workbook(input, name, err))
        return false;
    if (directory_is_folder(directory, index, name))
        return true;
    const char *key = arena_copy(scratch, name, length_before(name, NPZ_SUFFIX), err);
    if (!key)
        return false;
    struct data *item = archive_find(archive, key);
    if (item) {
        error_set(err, "%s: several members have the name '%s'", input->name, key);
        return tree_refuse(input->arena, item, REFUSED_DAMAGE, err);
    }
    if (!(item = archive_add(archive, key, err)))
        return false;
    if (!tree_wants(archive->input, key))
        return true;
    /* As in NumPy, a member without the suffix may be an array, but need not be. */
    enum refusal refusal = name[strlen(key)] ? REFUSED_DAMAGE : REFUSED_TYPE;
    struct medium medium = {archive_name(input->arena, input->name, key, err), .input = input};
    return medium.name && ((directory_open_member(directory, index, &medium, err) &&
                            npy_read_member(&medium, item, err)) ||
                           tree_refuse(input->arena, item, refusal, err));
}

static bool read_members(struct input *input, struct arena *scratch, struct data *data,
                         struct error *err)
{
    struct archive archive;
    struct directory *directory = directory_open(input, scratch, err);
    if (!directory || !archive_begin(&archive, input, directory_count(directory), err))
        return false;
    for (size_t i = 0; i < directory_count(directory); i++)
        if (!add_member(&archive, directory, i, scratch, err))
            return false;
    *data = archive.record;
    return true;
}

/* A pipe cannot stream, because the directory comes last. */
bool npz_read(struct input *input, struct data *data, struct error *err)
{
    struct arena scratch = {.budget = input->arena->budget};
    bool read =
        input_spool(input, SHORT_PIPE_SIZE, err) && read_members(input, &scratch, data, err);
    arena_release(&scratch);
    return read;
}
