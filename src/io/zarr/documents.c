/* A number reaches cJSON as a string that begins with a byte which UTF-8 never has. */
#include "io/zarr/documents.h"

#include <errno.h>
#include <stdlib.h>

#include "io/json/document.h"
#include "io/zarr/files.h"

#define NUMBER_MARK "\xff"

enum { DOCUMENT_SIZE_MAX = 100000000 };

static bool quote_numbers(struct block text, struct buffer *quoted, struct error *err)
{
    for (const char *at = text.bytes, *end = at + text.size, *next; at < end; at = next) {
        bool is_number = *at && strchr("-0123456789NI", *at);
        next = at + (is_number ? strspn(at, "+-.0123456789eENaInfity") : 1);
        for (bool in_string = *at == '"'; in_string && next < end; next++) {
            in_string = *next != '"';
            next += *next == '\\' && next + 1 < end;
        }
        if ((is_number &&
             !buffer_append(quoted, "\"" NUMBER_MARK, strlen("\"" NUMBER_MARK), err)) ||
            !buffer_append(quoted, at, (size_t)(next - at), err) ||
            !buffer_append(quoted, "\"", is_number, err))
            return false;
    }
    return buffer_append(quoted, "", 1, err);
}

static bool check_keys(const char *path, const cJSON *parent, struct arena *scratch,
                       struct error *err)
{
    const char *key;
    bool is_sound =
        document_find_repeated_key(parent, scratch, &key, err) &&
        (!key || error_set(err, "%s: corrupt: the key '%.100s' comes twice", path, key));
    for (const cJSON *item = parent->child; is_sound && item; item = item->next)
        is_sound = check_keys(path, item, scratch, err);
    return is_sound;
}

bool zarr_load(struct input *store, const char *folder, const char *name, struct arena *scratch,
               const cJSON **root, struct error *err)
{
    const char *path = arena_print(scratch, err, "%s/%s", folder, name);
    struct buffer quoted = {.budget = scratch->budget};
    struct zarr_file file;
    struct block text = {0};
    *root = NULL;
    if (!path || !zarr_file_open(store, path, &file, err))
        return false;
    if (file.fd == DESCRIPTOR_NONE)
        return true;
    if ((file.size <= DOCUMENT_SIZE_MAX ||
         error_set(err, "%s: it is over the limit of 100 MB", path)) &&
        zarr_file_read(&file, 0, (uint64_t)file.size, &text, err) &&
        quote_numbers(text, &quoted, err) &&
        !(*root = document_parse(path, 0, quoted.bytes, quoted.size - 1, scratch, err)) &&
        strstr(err->message, ": bad JSON"))
        error_set(err, "%s: truncated or corrupt: it is no JSON object", path);
    zarr_file_close(&file);
    budget_free(scratch->budget, text.bytes);
    buffer_free(&quoted);
    return *root && check_keys(path, *root, scratch, err);
}

const cJSON *zarr_field(const cJSON *object, const char *key)
{
    const cJSON *field =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(field) ? NULL : field;
}

static const char *number_text(const cJSON *item)
{
    const char *text = cJSON_GetStringValue(item);
    return text && *text == *NUMBER_MARK ? text + 1 : NULL;
}

const char *zarr_string(const cJSON *item)
{
    return number_text(item) ? NULL : cJSON_GetStringValue(item);
}

bool zarr_says(const cJSON *item, const char *word)
{
    return zarr_string(item) && strcmp(zarr_string(item), word) == 0;
}

bool zarr_integer(const cJSON *item, uint64_t *bits, bool *is_negative)
{
    const char *text = number_text(item);
    char *end;
    if (!text)
        return false;
    errno = 0;
    *bits = *text == '-' ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
    *is_negative = *text == '-' && *bits != 0;
    return errno == 0 && end > text && !*end;
}

bool zarr_real(const cJSON *item, double *real)
{
    const char *text = number_text(item);
    char *end;
    if (!text)
        return false;
    *real = strtod(text, &end);
    return end > text && !*end;
}

static bool convert(struct arena *arena, const struct tree_place *place, const cJSON *item,
                    struct data *data, struct error *err)
{
    uint64_t bits;
    double real;
    bool is_negative;
    if (zarr_integer(item, &bits, &is_negative))
        return tree_number(arena, place->name,
                           is_negative || bits <= INT64_MAX ? DTYPE_I64 : DTYPE_U64, &bits, data,
                           err);
    if (zarr_real(item, &real))
        return tree_number(arena, place->name, DTYPE_F64, &real, data, err);
    if (cJSON_IsBool(item))
        return tree_number(arena, place->name, DTYPE_BOOL, &(bool){cJSON_IsTrue(item)}, data, err);
    if (cJSON_IsString(item))
        return zarr_string(item) ? tree_string(arena, place->name, item->valuestring,
                                               strlen(item->valuestring), data, err)
                                 : error_set(err, "%s: corrupt: '%.40s' is no number", place->name,
                                             number_text(item));
    data->kind = cJSON_IsObject(item) ? DATA_RECORD : cJSON_IsArray(item) ? DATA_LIST : DATA_NULL;
    for (const cJSON *child = item->child; child; child = child->next) {
        struct tree_place below = {place->name, place->path, place->depth + 1};
        if (below.depth > TREE_DEPTH_MAX)
            return error_set(err, "%s: its attributes nest deeper than the limit of %d",
                             place->name, TREE_DEPTH_MAX);
        struct data *added = tree_add(arena, data, child->string, err);
        if (!added || !convert(arena, &below, child, added, err))
            return false;
    }
    return true;
}

const struct metadata *zarr_attributes(struct arena *arena, const struct tree_place *place,
                                       const cJSON *object, struct error *err)
{
    struct metadata *metadata = arena_alloc(arena, 1, sizeof *metadata, err);
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; metadata && item;
         item = item->next) {
        struct data value = {0};
        if (!convert(arena, place, item, &value, err) ||
            !tree_note(arena, metadata, item->string, &value, err))
            return NULL;
    }
    return metadata;
}
