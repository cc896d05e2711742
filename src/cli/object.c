/* cJSON rounds numbers, so they go in as raw text. */
#include "cli/object.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "io/json/element.h"

static bool add_item(cJSON *object, const char *key, cJSON *item)
{
    if (cJSON_AddItemToObject(object, key, item))
        return true;
    cJSON_Delete(item);
    return false;
}

cJSON *object_create_element(enum dtype dtype, const void *element)
{
    char text[3 * NUMERAL_ROOM] = "null";
    if (element)
        *json_element_write(text, dtype, element, true) = '\0';
    return cJSON_CreateRaw(text);
}

bool object_add_element(cJSON *object, const char *key, enum dtype dtype, const void *element)
{
    return add_item(object, key, object_create_element(dtype, element));
}

cJSON *object_create_text(const char *text)
{
    char *valid = calloc(strlen(text) + 1, UTF8_STRAY_SIZE);
    if (valid)
        utf8_escape_strays(valid, text);
    cJSON *item = valid ? cJSON_CreateString(valid) : NULL;
    free(valid);
    return item;
}

bool object_add_text(cJSON *object, const char *key, const char *text)
{
    return add_item(object, key, text ? object_create_text(text) : cJSON_CreateNull());
}

cJSON *object_append(cJSON *parent, const char *key, cJSON *item)
{
    cJSON *name = key ? object_create_text(key) : NULL;
    bool is_added = key ? name && cJSON_AddItemToObject(parent, name->valuestring, item)
                        : cJSON_AddItemToArray(parent, item);
    cJSON_Delete(name);
    if (is_added)
        return parent;
    cJSON_Delete(item);
    cJSON_Delete(parent);
    return NULL;
}

bool object_add_integers(cJSON *object, const char *key, const int64_t *integers, int count)
{
    cJSON *list = (integers ? cJSON_AddArrayToObject : cJSON_AddNullToObject)(object, key);
    for (int i = 0; list && integers && i < count; i++) {
        char text[NUMERAL_ROOM];
        snprintf(text, sizeof text, "%" PRId64, integers[i]);
        if (!cJSON_AddItemToArray(list, cJSON_CreateRaw(integers[i] < 0 ? "null" : text)))
            return false;
    }
    return list != NULL;
}

bool object_print(cJSON *object, bool complete, struct error *err)
{
    char *text = complete ? cJSON_PrintUnformatted(object) : NULL;
    cJSON_Delete(object);
    if (!text)
        return error_set(err, "out of memory");
    fputs(text, stdout);
    cJSON_free(text);
    return true;
}

bool object_print_line(cJSON *object, bool complete, struct error *err)
{
    if (!object_print(object, complete, err))
        return false;
    putchar('\n');
    return true;
}
