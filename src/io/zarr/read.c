/* Walking the groups of a store. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "io/zarr/array.h"
#include "io/zarr/documents.h"
#include "io/zarr/zarr.h"

enum { NODES_MAX = 1000000 }; /* links could make any number of them */

struct zarr_walk {
    struct input *input;
    struct error *err;
    int nodes;
};

static bool read_node(struct zarr_walk *walk, const char *folder, const struct tree_place *place,
                      struct data *data);

static bool read_array(struct zarr_walk *walk, const char *folder, const struct tree_place *place,
                       const cJSON *document, int version, struct data *data)
{
    struct arena *arena = walk->input->arena;
    struct zarr_array *array = arena_alloc(arena, 1, sizeof *array, walk->err);
    if (!array)
        return false;
    array->chunks.name = place->name;
    array->chunks.input = walk->input;
    array->folder = folder;
    return (zarr_describe(array, document, version, walk->err) &&
            zarr_open_array(array, data, walk->err)) ||
           (array->is_refused && tree_refuse(arena, data, REFUSED_TYPE, walk->err));
}

static int is_below(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_child(struct zarr_walk *walk, const char *folder, const struct tree_place *place,
                      const char *key, struct data *group)
{
    struct arena *arena = walk->input->arena;
    const char *inner = arena_print(arena, walk->err, "%s/%s", folder, key);
    struct tree_place below;
    if (!inner || !format_of_folder(inner, &(struct folder_mark){0}))
        return inner != NULL;
    struct data *item = tree_add(arena, group, key, walk->err);
    if (!item || !tree_descend(arena, place, key, &below, walk->err))
        return false;
    if (++walk->nodes > NODES_MAX)
        return error_set(walk->err, "%s: its arrays and groups are over the limit of %d",
                         walk->input->name, NODES_MAX);
    return !tree_wants(walk->input, below.path) || read_node(walk, inner, &below, item) ||
           (walk->nodes <= NODES_MAX && tree_refuse(arena, item, REFUSED_DAMAGE, walk->err));
}

static bool read_group(struct zarr_walk *walk, const char *folder, const struct tree_place *place,
                       struct data *data)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_below, by_bytes);
    bool sound = true;
    if (count < 0)
        return error_set(walk->err, "%s: cannot list: %s", folder, strerror(errno));
    data->kind = DATA_RECORD;
    for (int i = 0; i < count; i++) {
        sound = sound && add_child(walk, folder, place, entries[i]->d_name, data);
        free(entries[i]);
    }
    free(entries);
    return sound;
}

static bool read_documents(struct zarr_walk *walk, const char *folder,
                           const struct tree_place *place, struct arena *scratch, struct data *data)
{
    struct input *input = walk->input;
    struct error *err = walk->err;
    const cJSON *document, *array = NULL, *attributes = NULL;
    uint64_t stated = 0;
    if (!zarr_load(input, folder, "zarr.json", scratch, &document, err))
        return false;
    int version = document ? 3 : 2;
    if (document) {
        attributes = zarr_field(document, "attributes");
        array = zarr_says(zarr_field(document, "node_type"), "group") ? NULL : document;
    } else if (!zarr_load(input, folder, ".zattrs", scratch, &attributes, err) ||
               !zarr_load(input, folder, ".zarray", scratch, &array, err) ||
               (!(document = array) &&
                !zarr_load(input, folder, ".zgroup", scratch, &document, err))) {
        return false;
    }
    if (!zarr_integer(zarr_field(document, "zarr_format"), &stated, &(bool){0}) ||
        stated != (uint64_t)version)
        return error_set(err, "%s: its metadata lacks \"zarr_format\": %d", place->name, version);
    return (array ? read_array(walk, folder, place, array, version, data)
                  : read_group(walk, folder, place, data)) &&
           (data->metadata = zarr_attributes(input->arena, place, attributes, err));
}

static bool read_node(struct zarr_walk *walk, const char *folder, const struct tree_place *place,
                      struct data *data)
{
    struct arena scratch = {.budget = walk->input->arena->budget};
    bool is_read = read_documents(walk, folder, place, &scratch, data);
    arena_release(&scratch);
    return is_read;
}

bool zarr_read(struct input *input, struct data *data, struct error *err)
{
    struct tree_place top = tree_top(input);
    if (!format_of_folder(input->name, &(struct folder_mark){0}))
        return error_set(err, "%s: not a Zarr store, which is a folder with one of " ZARR_MARKS,
                         input->name);
    return read_node(&(struct zarr_walk){input, err, 0}, input->name, &top, data);
}
