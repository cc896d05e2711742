/* Finding the pickle and the storages, in a zip archive or one after another. */
#include <inttypes.h>

#include "base/sizes.h"
#include "io/pt/checkpoint.h"
#include "io/pt/opcodes.h"
#include "io/pt/pt.h"
#include "io/zip/directory.h"
#include "io/zip/records.h"

#define PICKLE_ENDING "/data.pkl"

enum {
    NAME_LENGTH_AT = 26, /* in the first local header, whose name follows at NAME_AT */
    NAME_AT = 30,
    SHARED_PARTS_MAX = 1 << 18, /* beyond two for each byte of the pickle */
    PICKLE_SIZE_MAX = 1 << 30,
    LEGACY_PREAMBLE = 3 /* pickles: a mark, a version and a description of the machine */
};

struct zipped {
    struct checkpoint checkpoint;
    struct directory *directory;
    const char *folder; /* of all the members, with its slash */
};

/* Leaves `folder` NULL if there is no pickle. */
static bool open_archive(struct zipped *z)
{
    struct checkpoint *c = &z->checkpoint;
    if (!(z->directory = directory_open(c->input, &c->scratch, c->err)))
        return false;
    for (size_t i = 0; i < directory_count(z->directory); i++) {
        const char *name = directory_name(z->directory, i, c->err),
                   *slash = name ? strchr(name, '/') : NULL;
        if (!name)
            return false;
        if (slash && strcmp(slash, PICKLE_ENDING) == 0)
            return (z->folder =
                        arena_copy(&c->scratch, name, (size_t)(slash + 1 - name), c->err)) != NULL;
    }
    return true;
}

/* An .npz shows itself by its first name, which spares it a second look at its directory. */
bool pt_claims(struct input *input, bool *is_own, struct error *err)
{
    char head[NAME_AT + UINT8_MAX] = {0};
    size_t got;
    if (!input_peek(input, 0, head, sizeof head, &got, err))
        return false;
    size_t length = (uint8_t)head[NAME_LENGTH_AT];
    *is_own = memcmp(head, ZIP_MAGIC, (size_t)size_min((int64_t)got, strlen(ZIP_MAGIC))) != 0;
    if (*is_own || got < NAME_AT ||
        memcmp(head + NAME_AT + length - strlen(".npy"), ".npy", strlen(".npy")) == 0)
        return true;
    struct zipped z = {{input, {input->arena->budget}, err}};
    bool is_open = input_spool(input, SHORT_PIPE_SIZE, err) && open_archive(&z);
    *is_own = z.folder != NULL;
    arena_release(&z.checkpoint.scratch);
    return is_open;
}

/* Leaves the medium's member NULL if there is none. */
static bool open_member(struct zipped *z, const char *part, const char *key, struct medium *medium)
{
    struct checkpoint *c = &z->checkpoint;
    const char *name = arena_print(&c->scratch, c->err, "%s%s%s", z->folder, part, key);
    size_t index;
    return name && (!directory_find(z->directory, name, &index) ||
                    directory_open_member(z->directory, index, medium, c->err));
}

static bool locate_in_archive(struct checkpoint *c, struct pt_storage *storage, const char *name)
{
    struct medium medium = {name, c->input,
                            .shared_readers = arena_alloc(c->input->arena, 1, sizeof(int), c->err)};
    if (!medium.shared_readers || !open_member((struct zipped *)c, "data/", storage->key, &medium))
        return false;
    if (!medium.member)
        return error_set(c->err, "%s: corrupt: the archive lacks its storage '%s'", name,
                         storage->key);
    if (medium.member->size < storage->size)
        return error_set(c->err, "%s: corrupt: its storage has %" PRId64 " bytes, not %" PRId64,
                         name, medium.member->size, storage->size);
    storage->medium = medium;
    return true;
}

static bool convert_pickle(struct checkpoint *c, const struct pickle *pickle, int64_t size,
                           struct data *data)
{
    struct tree_place top = tree_top(c->input);
    c->parts_left = 2 * size + SHARED_PARTS_MAX;
    return checkpoint_convert(c, pickle->root, &top, data);
}

static bool read_archive(struct zipped *z, struct data *data)
{
    struct checkpoint *c = &z->checkpoint;
    struct medium order = {c->input->name, .input = c->input}, script = order;
    struct cursor cursor = {order, .what = "the pickle"};
    struct pickle pickle;
    char word[sizeof "big"] = "";
    if (!open_archive(z))
        return false;
    if (!z->folder)
        return error_set(c->err, "%s: not a PyTorch file: the zip archive has no data.pkl",
                         c->input->name);
    directory_allow_no_crc(z->directory);
    if (!open_member(z, "constants.pkl", "", &script) || !open_member(z, "byteorder", "", &order) ||
        !open_member(z, "data.pkl", "", &cursor.medium) ||
        (order.member && !medium_read(&order, 0, word,
                                      (size_t)size_min(order.member->size, strlen("big")), c->err)))
        return false;
    if (script.member)
        return error_set(c->err, "%s: the file is a TorchScript program, which is not read",
                         c->input->name) ||
               error_hint(c->err, "save torch.jit.load(FILE).state_dict() with torch.save");
    c->big_endian = strcmp(word, "big") == 0;
    c->locate = locate_in_archive;
    cursor.end = cursor.medium.member ? cursor.medium.member->size : 0;
    if (cursor.end > PICKLE_SIZE_MAX)
        return error_set(c->err, "%s: its pickle is over the limit of 1 GiB", c->input->name);
    return pickle_read(&cursor, &c->scratch, &pickle, c->err) && cursor.medium.member &&
           cursor.medium.member->verify(cursor.medium.member, c->err) &&
           checkpoint_list_storages(c, &pickle) && convert_pickle(c, &pickle, cursor.end, data);
}

static bool fail_unlisted(struct checkpoint *c, struct pt_storage *storage, const char *name)
{
    return error_set(c->err, "%s: corrupt: the file lacks its storage '%s'", name, storage->key);
}

/* Each is its count and then its elements, in the order of the keys. */
static bool place_storages(struct checkpoint *c, struct cursor *cursor, const struct pickled *keys)
{
    cursor->what = "a storage";
    for (size_t i = 0; i < keys->count; i++) {
        uint64_t count;
        struct pt_storage *storage = keys->items[i]->kind == PICKLED_STRING
                                         ? checkpoint_find_storage(c, keys->items[i]->text)
                                         : NULL;
        if (!storage || storage->element_size == 0)
            return error_set(c->err, "%s: corrupt: it lists a storage of no known type",
                             c->input->name);
        if (!cursor_little(cursor, sizeof count, &count, c->err))
            return false;
        if (count != (uint64_t)(storage->size / storage->element_size))
            return error_set(c->err, "%s: corrupt: the storage '%s' has two sizes", c->input->name,
                             storage->key);
        storage->medium = cursor->medium;
        storage->offset = cursor->at;
        if (!cursor_skip(cursor, (uint64_t)storage->size, c->err))
            return false;
    }
    return true;
}

static bool read_legacy(struct checkpoint *c, struct data *data)
{
    struct cursor cursor = {
        {c->input->name, .input = c->input}, "the pickle", .end = c->input->size};
    struct pickle pickle, keys;
    for (int i = 0; i <= LEGACY_PREAMBLE; i++) {
        if (!pickle_read(&cursor, &c->scratch, &pickle, c->err))
            return false;
        if (i == 0 && !pickled_is(pickle.root, PICKLED_OTHER, "an integer beyond 64 bits"))
            return error_set(c->err, "%s: not a PyTorch file: it is some other pickle",
                             c->input->name);
    }
    int64_t size = cursor.at;
    c->locate = fail_unlisted;
    return pickle_read(&cursor, &c->scratch, &keys, c->err) &&
           checkpoint_list_storages(c, &pickle) && place_storages(c, &cursor, keys.root) &&
           convert_pickle(c, &pickle, size, data);
}

bool pt_read(struct input *input, struct data *data, struct error *err)
{
    struct zipped z = {{input, {input->arena->budget}, err}};
    char first = 0;
    if (!input_spool(input, SHORT_PIPE_SIZE, err) ||
        !input_peek(input, 0, &first, 1, &(size_t){0}, err))
        return false;
    if (first != *ZIP_MAGIC && (uint8_t)first != PICKLE_PROTO)
        return error_set(err, "%s: not a PyTorch file: it is neither a zip archive nor a pickle",
                         input->name);
    bool is_read = first == *ZIP_MAGIC ? read_archive(&z, data) : read_legacy(&z.checkpoint, data);
    arena_release(&z.checkpoint.scratch);
    return is_read;
}
