/* Fetching a chunk, from its file or from within a shard. */
#include "io/zarr/array.h"

#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/zarr/files.h"
#include "tensor/strided.h"

enum { INDEX_ENTRY_SIZE = 2 * sizeof(uint64_t), CHECKED_SLOTS = 1024 };

static bool make_path(const struct zarr_array *a, const int64_t *index, char path[PATH_MAX],
                      struct error *err)
{
    int rank = a->chunks.shape.rank;
    int length = snprintf(path, PATH_MAX, "%s/%s", a->folder,
                          a->has_prefix ? "c"
                          : rank == 0   ? "0"
                                        : "");
    for (int axis = 0; axis < rank && length < PATH_MAX; axis++)
        length += snprintf(path + length, (size_t)(PATH_MAX - length), "%.*s%" PRId64,
                           axis > 0 || a->has_prefix, &a->separator,
                           index[axis] / (a->is_sharded ? a->shard.extent[axis] : 1));
    return length < PATH_MAX ||
           error_set(err, "%s: the path of a chunk is too long", a->chunks.name);
}

/* A whole index is read for its checksum once, and after that one entry at a time. */
static bool check_index(struct zarr_array *a, const struct zarr_file *file, int64_t shard,
                        int64_t start, int64_t size, struct error *err)
{
    struct budget *budget = a->chunks.input->arena->budget;
    _Atomic int64_t *slot = &a->checked[shard % CHECKED_SLOTS];
    struct block index;
    if (a->index_codecs.count == 0 || *slot == shard + 1)
        return true;
    if (!zarr_file_read(file, (uint64_t)start, (uint64_t)size, &index, err))
        return false;
    struct block entries = {index.bytes,
                            index.size - (size_t)a->index_codecs.count * CHECKSUM_SIZE};
    bool is_sound = codecs_decode(&a->index_codecs, 0, file->path, budget, index, entries, err);
    budget_free(budget, index.bytes);
    *slot = is_sound ? shard + 1 : 0;
    return is_sound;
}

/* The chunk's offset and size, which are both UINT64_MAX if it is absent. */
static bool look_up(struct zarr_array *a, const struct zarr_file *file, const int64_t *index,
                    uint64_t place[2], struct error *err)
{
    int64_t size =
        shape_count(&a->shard) * INDEX_ENTRY_SIZE + a->index_codecs.count * CHECKSUM_SIZE;
    int64_t start = a->index_comes_first ? 0 : file->size - size, entry = 0, shard = 0;
    struct block bytes;
    if (size > file->size)
        return error_set(err, "%s: truncated: the shard is shorter than its index", file->path);
    for (int axis = 0; axis < a->shard.rank; axis++) {
        int64_t each = a->shard.extent[axis];
        entry = entry * each + index[axis] % each;
        shard = shard * size_divide_up(a->chunks.shape.extent[axis],
                                       a->chunks.chunk.extent[axis] * each) +
                index[axis] / each;
    }
    if (!check_index(a, file, shard, start, size, err) ||
        !zarr_file_read(file, (uint64_t)(start + entry * INDEX_ENTRY_SIZE), INDEX_ENTRY_SIZE,
                        &bytes, err))
        return false;
    memcpy(place, bytes.bytes, INDEX_ENTRY_SIZE);
    budget_free(a->chunks.input->arena->budget, bytes.bytes);
    for (int i = 0; i < 2; i++)
        place[i] = a->index_is_big_endian ? be64toh(place[i]) : le64toh(place[i]);
    return true;
}

/* Leaves the block without bytes if the chunk is absent. */
static bool read_packed(struct zarr_array *a, const char *path, const int64_t *index,
                        struct block *packed, struct error *err)
{
    struct zarr_file file;
    if (!zarr_file_open(a->chunks.input, path, &file, err))
        return false;
    uint64_t place[2] = {0, (uint64_t)file.size};
    bool is_read =
        file.fd == DESCRIPTOR_NONE || ((!a->is_sharded || look_up(a, &file, index, place, err)) &&
                                       ((place[0] & place[1]) == UINT64_MAX ||
                                        zarr_file_read(&file, place[0], place[1], packed, err)));
    zarr_file_close(&file);
    return is_read;
}

static bool decode(const struct zarr_array *a, const char *path, struct block packed, char *bytes,
                   struct error *err)
{
    const struct chunks *chunks = &a->chunks;
    struct budget *budget = chunks->input->arena->budget;
    struct layout to = layout_contiguous(&chunks->chunk), from = to;
    int64_t stride = 1;
    for (int axis = from.shape.rank; axis-- > 0; stride *= from.shape.extent[a->order[axis]])
        from.access.stride[a->order[axis]] = stride;
    struct block stored = {bytes, (size_t)chunks->size};
    if (layout_is_run(&from))
        return codecs_decode(&a->codecs, 0, path, budget, packed, stored, err);
    bool is_decoded = (stored.bytes = budget_alloc(budget, stored.size, err)) &&
                      codecs_decode(&a->codecs, 0, path, budget, packed, stored, err);
    if (is_decoded)
        strided_copy(&to.shape, (size_t)chunks->element_size, bytes, &to.access, stored.bytes,
                     &from.access);
    budget_free(budget, stored.bytes);
    return is_decoded;
}

static bool fetch(struct chunks *chunks, const int64_t *index, char *bytes, struct error *err)
{
    struct zarr_array *a = (struct zarr_array *)chunks;
    struct block packed = {0};
    char path[PATH_MAX];
    if (!make_path(a, index, path, err) || !read_packed(a, path, index, &packed, err))
        return false;
    if (!packed.bytes)
        chunks_fill(chunks, a->text.size ? NULL : a->fill, bytes);
    bool is_decoded = !packed.bytes || decode(a, path, packed, bytes, err);
    budget_free(chunks->input->arena->budget, packed.bytes);
    return is_decoded;
}

bool zarr_open_array(struct zarr_array *a, struct data *data, struct error *err)
{
    struct medium medium;
    a->chunks.fetch = fetch;
    if ((a->is_sharded && !(a->checked = arena_alloc(a->chunks.input->arena, CHECKED_SLOTS,
                                                     sizeof *a->checked, err))) ||
        !chunks_open(&a->chunks, &medium, err))
        return false;
    struct layout layout = layout_of_bytes(&a->chunks.shape, 0, a->chunks.element_size);
    return a->text.size ? words_fixed(&medium, &layout, a->text, data, err)
                        : stored_tensor(&medium, 0, a->storage, &a->chunks.shape, data, err);
}
