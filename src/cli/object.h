/* The objects of JSON reports. Those that add say whether there was memory. */
#ifndef TENSQ_CLI_OBJECT_H
#define TENSQ_CLI_OBJECT_H

#include <cjson/cJSON.h>

#include "base/error.h"
#include "scalar/dtype.h"

/* Exactly, as a result would be written under --strict-json. NULL gives null. */
cJSON *object_create_element(enum dtype dtype, const void *element);
bool object_add_element(cJSON *object, const char *key, enum dtype dtype, const void *element);

/* Text that is not all UTF-8 comes with its stray bytes as \xNN. NULL if there is no memory. */
cJSON *object_create_text(const char *text);

/* Adds such a text. NULL gives null. */
bool object_add_text(cJSON *object, const char *key, const char *text);

/* Adds an item to an object, or without a key to a list, and returns that. If either is NULL, or
 * there is no memory, it deletes both and returns NULL. */
cJSON *object_append(cJSON *parent, const char *key, cJSON *item);

/* A list, with null for each negative number. NULL gives null. */
bool object_add_integers(cJSON *object, const char *key, const int64_t *integers, int count);

/* Frees the object. `complete` says whether all of it could be allocated. */
bool object_print(cJSON *object, bool complete, struct error *err);
bool object_print_line(cJSON *object, bool complete, struct error *err);

#endif
