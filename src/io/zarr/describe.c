/* What the documents of versions 2 and 3 say of an array. */
#include <limits.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "io/convert.h"
#include "io/npy/descr.h"
#include "io/zarr/array.h"
#include "io/zarr/documents.h"
#include "tensor/dtypes.h"
#include "tensor/floats.h"

enum { HEXADECIMAL = 16, TEXT_SIZE_MAX = INT32_MAX };

static bool fail(const struct zarr_array *a, const char *field, struct error *err)
{
    return error_set(err, "%s: corrupt: its metadata has no valid '%s'", a->chunks.name, field);
}

static bool refuse(struct zarr_array *a, const char *what, const char *name, struct error *err)
{
    a->is_refused = true;
    return error_set(err, "%s has the %s '%.60s', which is not read", a->chunks.name, what,
                     name ? name : "?");
}

static bool take_count(const cJSON *item, uint64_t *count)
{
    bool is_negative;
    return zarr_integer(item, count, &is_negative) && !is_negative;
}

static bool take_shape(const struct zarr_array *a, const cJSON *object, const char *key,
                       struct shape *shape, struct error *err)
{
    const cJSON *list = zarr_field(object, key);
    uint64_t extent;
    shape->rank = 0;
    if (!cJSON_IsArray(list))
        return fail(a, key, err);
    for (const cJSON *item = list->child; item; item = item->next)
        if (!(take_count(item, &extent) ? stored_add_axis(a->chunks.name, shape, extent, err)
                                        : fail(a, key, err)))
            return false;
    return true;
}

/* A number, a word for one that is not finite, or its bits in hexadecimal. */
static bool encode_float(const cJSON *item, enum dtype dtype, char *element)
{
    const char *word = zarr_string(item);
    double real = zarr_says(item, "NaN")         ? NAN
                  : zarr_says(item, "Infinity")  ? INFINITY
                  : zarr_says(item, "-Infinity") ? -INFINITY
                                                 : 0;
    char *end = NULL;
    uint64_t bits = 0;
    if (word && strncmp(word, "0x", strlen("0x")) == 0)
        bits = strtoull(word, &end, HEXADECIMAL);
    else if (real != 0 || zarr_real(item, &real))
        bits = float_encode(dtype, real);
    else
        return false;
    memcpy(element, &bits, dtype_size(dtype));
    return !end || !*end;
}

static bool encode_integer(const cJSON *item, enum dtype dtype, char *element)
{
    uint64_t bits = cJSON_IsTrue(item);
    bool is_negative = false;
    double real;
    if (!cJSON_IsBool(item) && !zarr_integer(item, &bits, &is_negative)) {
        if (!zarr_real(item, &real) || fabs(real) > INT32_MAX || real != floor(real))
            return false;
        bits = (uint64_t)(int64_t)real;
        is_negative = real < 0;
    }
    size_t width = dtype == DTYPE_BOOL ? 1 : dtype_size(dtype) * CHAR_BIT - dtype_is_signed(dtype);
    memcpy(element, &bits, dtype_size(dtype));
    return (!is_negative || dtype_is_signed(dtype)) &&
           (is_negative ? ~bits : bits) >> (width - 1) >> 1 == 0;
}

/* In the byte order of the stored elements. */
static bool take_fill(struct zarr_array *a, const cJSON *item, struct error *err)
{
    enum dtype dtype = a->storage.dtype, real = dtype_real(dtype);
    if (!item || (a->text.size && zarr_says(item, "")))
        return true;
    if (a->text.size)
        return refuse(a, "fill value of text", zarr_string(item), err);
    bool is_pair = dtype != real && cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2;
    if (is_pair ? !encode_float(item->child, real, a->fill) ||
                      !encode_float(item->child->next, real, a->fill + dtype_size(real))
                : !(dtype < DTYPE_F16 ? encode_integer : encode_float)(item, real, a->fill))
        return fail(a, "fill_value", err);
    convert_elements(a->storage, a->fill, 1);
    return true;
}

static bool take_separator(struct zarr_array *a, const cJSON *item, char otherwise,
                           struct error *err)
{
    a->separator = item ? zarr_says(item, "/") ? '/' : '.' : otherwise;
    return !item || zarr_says(item, "/") || zarr_says(item, ".") || fail(a, "separator", err);
}

/* Version 3 has those of version 2 with "numcodecs." before their names. */
static bool add_codec(struct zarr_array *a, const char *name, const cJSON *options,
                      struct codecs *codecs, struct error *err)
{
    static const char *const names[] = {
        [CODEC_ZLIB] = "zlib",    [CODEC_GZIP] = "gzip",       [CODEC_ZSTD] = "zstd",
        [CODEC_BLOSC] = "blosc",  [CODEC_SHUFFLE] = "shuffle", [CODEC_FLETCHER32] = "fletcher32",
        [CODEC_CRC32C] = "crc32c"};
    uint64_t element_size = sizeof(float);
    if (!name || (zarr_field(options, "elementsize") &&
                  !take_count(zarr_field(options, "elementsize"), &element_size)))
        return fail(a, "codecs", err);
    name += strncmp(name, "numcodecs.", strlen("numcodecs.")) == 0 ? strlen("numcodecs.") : 0;
    for (enum codec_kind kind = 0; kind < COUNT_OF(names); kind++) {
        if (names[kind] && strcmp(name, names[kind]) == 0 &&
            !zarr_says(zarr_field(options, "location"), "start")) {
            a->is_refused = !codecs_add(codecs, kind, element_size, a->chunks.name, err);
            return !a->is_refused;
        }
    }
    return refuse(a, "codec", name, err);
}

static bool take_text(struct zarr_array *a, uint64_t size, bool is_utf32, struct error *err)
{
    a->text = (struct fixed_text){(int64_t)size, is_utf32 ? FIXED_UTF32 : FIXED_BYTES};
    return (size > 0 && size <= TEXT_SIZE_MAX) || fail(a, "dtype", err);
}

static bool take_code(struct zarr_array *a, const char *code, struct error *err)
{
    if (!code || !*code || !strchr("<>|", *code) || !code[1] || !strchr("biufcSU", code[1]))
        return refuse(a, "dtype", code ? code : "of a structure", err);
    a->storage.big_endian = *code == '>';
    if (code[1] == 'S' || code[1] == 'U')
        return take_text(a,
                         size_clamp(strtoll(code + 2, NULL, 10), 0, TEXT_SIZE_MAX) *
                             (code[1] == 'U' ? sizeof(uint32_t) : 1),
                         code[1] == 'U', err);
    for (a->storage.dtype = 0; a->storage.dtype <= DTYPE_C128; a->storage.dtype++)
        if (strcmp(code + 1, descr_code(a->storage.dtype)) == 0)
            return true;
    return refuse(a, "dtype", code, err);
}

static bool describe_2(struct zarr_array *a, const cJSON *document, struct error *err)
{
    const cJSON *filters = zarr_field(document, "filters"),
                *compressor = zarr_field(document, "compressor");
    const cJSON *order = zarr_field(document, "order");
    if (!take_shape(a, document, "chunks", &a->chunks.chunk, err) ||
        !take_code(a, zarr_string(zarr_field(document, "dtype")), err) ||
        !take_separator(a, zarr_field(document, "dimension_separator"), '.', err))
        return false;
    if ((!zarr_says(order, "C") && !zarr_says(order, "F")) || (filters && !cJSON_IsArray(filters)))
        return fail(a, filters && !cJSON_IsArray(filters) ? "filters" : "order", err);
    for (int axis = 0; zarr_says(order, "F") && axis < a->chunks.shape.rank; axis++)
        a->order[axis] = a->chunks.shape.rank - 1 - axis;
    for (const cJSON *filter = filters ? filters->child : NULL; filter; filter = filter->next)
        if (!add_codec(a, zarr_string(zarr_field(filter, "id")), filter, &a->codecs, err))
            return false;
    return !compressor ||
           add_codec(a, zarr_string(zarr_field(compressor, "id")), compressor, &a->codecs, err);
}

/* An extension is a name, alone or with its configuration. */
static const char *name_of(const cJSON *extension)
{
    return zarr_string(cJSON_IsObject(extension) ? zarr_field(extension, "name") : extension);
}

static bool is_named(const cJSON *extension, const char *name)
{
    return extension && name_of(extension) && strcmp(name_of(extension), name) == 0;
}

static const cJSON *option_of(const cJSON *extension, const char *key)
{
    return zarr_field(zarr_field(extension, "configuration"), key);
}

static bool take_transpose(struct zarr_array *a, const cJSON *codec, struct error *err)
{
    int before[RANK_MAX], rank = a->chunks.shape.rank;
    bool is_taken[RANK_MAX] = {0};
    if (zarr_says(option_of(codec, "order"), "C"))
        return true;
    memcpy(before, a->order, sizeof before);
    bool reverses = zarr_says(option_of(codec, "order"), "F");
    const cJSON *item =
        cJSON_IsArray(option_of(codec, "order")) ? option_of(codec, "order")->child : NULL;
    for (int axis = 0; axis < rank; axis++, item = item ? item->next : NULL) {
        uint64_t from = (uint64_t)(rank - 1 - axis);
        if ((!reverses && !take_count(item, &from)) || from >= (uint64_t)rank || is_taken[from])
            return fail(a, "order", err);
        is_taken[from] = true;
        a->order[axis] = before[from];
    }
    return !item || fail(a, "order", err);
}

/* Any transpositions, then "bytes", then the codecs of bytes. Those of an index have no `a->order`.
 */
static bool take_codecs(struct zarr_array *a, const cJSON *list, struct codecs *codecs,
                        bool *big_endian, struct error *err)
{
    const cJSON *codec = cJSON_IsArray(list) ? list->child : NULL;
    for (; codecs == &a->codecs && is_named(codec, "transpose"); codec = codec->next)
        if (!take_transpose(a, codec, err))
            return false;
    if (!is_named(codec, "bytes") && !is_named(codec, "endian"))
        return name_of(codec) ? refuse(a, "codec", name_of(codec), err) : fail(a, "codecs", err);
    const cJSON *endian = option_of(codec, "endian");
    *big_endian = zarr_says(endian, "big");
    if (endian && !*big_endian && !zarr_says(endian, "little"))
        return fail(a, "endian", err);
    while ((codec = codec->next))
        if (!add_codec(a, name_of(codec), zarr_field(codec, "configuration"), codecs, err))
            return false;
    return true;
}

static bool take_sharding(struct zarr_array *a, const cJSON *codec, struct error *err)
{
    struct shape *chunk = &a->chunks.chunk;
    const cJSON *location = option_of(codec, "index_location");
    a->is_sharded = true;
    a->shard = *chunk;
    a->index_comes_first = zarr_says(location, "start");
    if (codec->next)
        return refuse(a, "codec of whole shards", name_of(codec->next), err);
    if (location && !a->index_comes_first && !zarr_says(location, "end"))
        return fail(a, "index_location", err);
    if (!take_shape(a, zarr_field(codec, "configuration"), "chunk_shape", chunk, err) ||
        !take_codecs(a, option_of(codec, "codecs"), &a->codecs, &a->storage.big_endian, err) ||
        !take_codecs(a, option_of(codec, "index_codecs"), &a->index_codecs, &a->index_is_big_endian,
                     err))
        return false;
    for (int i = 0; i < a->index_codecs.count; i++)
        if (a->index_codecs.each[i].kind < CODEC_FLETCHER32)
            return fail(a, "index_codecs", err);
    for (int axis = 0; axis < a->shard.rank; axis++) {
        int64_t *extent = &a->shard.extent[axis];
        if (chunk->rank != a->shard.rank || chunk->extent[axis] == 0 || *extent == 0 ||
            *extent % chunk->extent[axis] != 0)
            return fail(a, "chunk_shape", err);
        *extent /= chunk->extent[axis];
    }
    return chunk->rank == a->shard.rank || fail(a, "chunk_shape", err);
}

static bool take_type(struct zarr_array *a, const cJSON *type, struct error *err)
{
    uint64_t size;
    if (is_named(type, "fixed_length_utf32") || is_named(type, "null_terminated_bytes"))
        return take_text(a, take_count(option_of(type, "length_bytes"), &size) ? size : 0,
                         is_named(type, "fixed_length_utf32"), err);
    for (a->storage.dtype = 0; a->storage.dtype < DTYPE_E2M1; a->storage.dtype++)
        if (is_named(type, dtype_name(a->storage.dtype)))
            return true;
    return name_of(type) ? refuse(a, "data type", name_of(type), err) : fail(a, "data_type", err);
}

static bool describe_3(struct zarr_array *a, const cJSON *document, struct error *err)
{
    const cJSON *grid = zarr_field(document, "chunk_grid"),
                *keys = zarr_field(document, "chunk_key_encoding");
    const cJSON *codecs = zarr_field(document, "codecs"),
                *transformers = zarr_field(document, "storage_transformers");
    a->has_prefix = is_named(keys, "default");
    if (!is_named(grid, "regular"))
        return refuse(a, "chunk grid", name_of(grid), err);
    if (!a->has_prefix && !is_named(keys, "v2"))
        return refuse(a, "encoding of keys", name_of(keys), err);
    if (transformers && transformers->child)
        return refuse(a, "storage transformer", name_of(transformers->child), err);
    if (!take_type(a, zarr_field(document, "data_type"), err) ||
        !take_shape(a, zarr_field(grid, "configuration"), "chunk_shape", &a->chunks.chunk, err) ||
        !take_separator(a, option_of(keys, "separator"), a->has_prefix ? '/' : '.', err))
        return false;
    return cJSON_IsArray(codecs) && is_named(codecs->child, "sharding_indexed")
               ? take_sharding(a, codecs->child, err)
               : take_codecs(a, codecs, &a->codecs, &a->storage.big_endian, err);
}

bool zarr_describe(struct zarr_array *a, const cJSON *document, int version, struct error *err)
{
    for (int axis = 0; axis < RANK_MAX; axis++)
        a->order[axis] = axis;
    if (!take_shape(a, document, "shape", &a->chunks.shape, err) ||
        !(version == 2 ? describe_2 : describe_3)(a, document, err))
        return false;
    if (a->text.encoding == FIXED_UTF32 && a->storage.big_endian)
        a->text.encoding = FIXED_UTF32_BIG_ENDIAN;
    a->chunks.element_size = a->text.size ? a->text.size : (int64_t)dtype_size(a->storage.dtype);
    return take_fill(a, zarr_field(document, "fill_value"), err);
}
