/* Numbers, strings, lists and dicts as data. Any other object is unusable, and says what it is. */
#include <inttypes.h>
#include <stdio.h>

#include "base/spelling.h"
#include "io/archive.h"
#include "io/pt/checkpoint.h"

static const struct metadata *metadata_for(bool has_integer_keys)
{
    /* By this, transformers knows that a safetensors file is for PyTorch. */
    static struct metadata_entry format = {"format", .text = "pt"};
    static const struct metadata both[] = {{&format, .count = 1},
                                           {&format, 1, .has_integer_keys = true}};
    return &both[has_integer_keys];
}

static bool refuse(struct checkpoint *c, const struct tree_place *place, const char *what,
                   struct data *data)
{
    return tree_refuse_type(c->input->arena, place->name, what, data, c->err);
}

static bool refuse_object(struct checkpoint *c, const struct pickled *object,
                          const struct tree_place *place, struct data *data)
{
    const struct pickled *maker = object->kind == PICKLED_CALL ? object->callee : object;
    error_set(c->err, "%s is a Python object (%.200s), and no code is run to load one", place->name,
              maker->kind == PICKLED_GLOBAL       ? maker->text
              : maker->kind == PICKLED_PERSISTENT ? "a bare storage"
                                                  : "of no known class");
    if (place->depth == 0)
        error_hint(c->err, "for a model, save its state_dict()");
    return tree_refuse(c->input->arena, data, REFUSED_TYPE, c->err);
}

static bool convert_list(struct checkpoint *c, const struct pickled *list, bool is_tuple,
                         const struct tree_place *place, struct data *data)
{
    struct arena *arena = c->input->arena;
    *data = (struct data){DATA_LIST, data->key, .count = list->count, .is_tuple = is_tuple,
                          .items = arena_alloc(arena, list->count, sizeof *data->items, c->err)};
    for (size_t i = 0; data->items && i < list->count; i++) {
        struct tree_place below;
        if (!tree_descend_to_item(arena, place, i, &below, c->err) ||
            !checkpoint_convert(c, list->items[i], &below, &data->items[i]))
            return false;
    }
    return data->items != NULL;
}

static bool add_field(struct checkpoint *c, struct archive *archive, const struct pickled *key,
                      struct pickled *value, const struct tree_place *place)
{
    struct tree_place below;
    char digits[sizeof "-9223372036854775808"];
    const char *text = key->kind == PICKLED_STRING ? key->text : digits;
    if (key->kind == PICKLED_INTEGER)
        snprintf(digits, sizeof digits, "%" PRId64, key->integer);
    struct data *item = archive_find(archive, text);
    if (!tree_descend(c->input->arena, place, text, &below, c->err))
        return false;
    if (item)
        return refuse(c, &below, "the value of two keys that have the same text", item);
    return (item = archive_add(archive, text, c->err)) &&
           (!tree_wants(c->input, below.path) || checkpoint_convert(c, value, &below, item));
}

/* `items` are keys and values in turn. */
static bool convert_dict(struct checkpoint *c, struct pickled *const *items, size_t count,
                         const struct tree_place *place, struct data *data)
{
    struct archive archive;
    bool has_integer_keys = false;
    for (size_t i = 0; i < count; i += 2) {
        has_integer_keys |= items[i]->kind == PICKLED_INTEGER;
        if (items[i]->kind != PICKLED_INTEGER &&
            (items[i]->kind != PICKLED_STRING || strlen(items[i]->text) != items[i]->size))
            return refuse(c, place, "a dict with a key that is no string or integer", data);
    }
    if (!archive_begin(&archive, c->input, count / 2, c->err))
        return false;
    for (size_t i = 0; i + 1 < count; i += 2)
        if (!add_field(c, &archive, items[i], items[i + 1], place))
            return false;
    archive.record.key = data->key;
    *data = archive.record;
    data->metadata = metadata_for(has_integer_keys);
    return true;
}

/* Python 2 gives an OrderedDict its items as a list of pairs. */
static bool convert_pairs(struct checkpoint *c, const struct pickled *pairs,
                          const struct tree_place *place, struct data *data)
{
    struct pickled **items = arena_alloc(&c->scratch, 2 * pairs->count, sizeof *items, c->err);
    for (size_t i = 0; items && i < pairs->count; i++) {
        if (pairs->items[i]->count != 2)
            return refuse(c, place, "a dict whose items are no pairs", data);
        memcpy(&items[2 * i], pairs->items[i]->items, 2 * sizeof *items);
    }
    return items && convert_dict(c, items, 2 * pairs->count, place, data);
}

static bool convert_call(struct checkpoint *c, const struct pickled *call,
                         const struct tree_place *place, struct data *data)
{
    bool done;
    if (!checkpoint_tensor(c, call, place->name, data, &done))
        return false;
    if (done || call->callee->kind != PICKLED_GLOBAL || call->arguments->kind != PICKLED_TUPLE)
        return done || refuse_object(c, call, place, data);
    const char *class = call->callee->text;
    struct pickled *const *x = call->arguments->items;
    size_t count = call->arguments->count;
    bool is_dict = spelling_is_among(class, "collections.OrderedDict collections.Counter");
    if (call->count % 2 == 0 &&
        ((is_dict && count == 0) || strcmp(class, "collections.defaultdict") == 0))
        return convert_dict(c, call->items, call->count, place, data);
    if (is_dict && count == 1 && call->count == 0 && x[0]->kind == PICKLED_DICT)
        return convert_dict(c, x[0]->items, x[0]->count, place, data);
    if (is_dict && count == 1 && call->count == 0 && x[0]->kind == PICKLED_LIST)
        return convert_pairs(c, x[0], place, data);
    if (strcmp(class, "torch.Size") == 0 && count == 1 && x[0]->kind == PICKLED_TUPLE)
        return convert_list(c, x[0], true, place, data);
    if (spelling_is_among(class, "__builtin__.complex builtins.complex") && count == 2 &&
        x[0]->kind == PICKLED_FLOAT && x[1]->kind == PICKLED_FLOAT)
        return tree_number(c->input->arena, place->name, DTYPE_C128,
                           (double[]){x[0]->real, x[1]->real}, data, c->err);
    return refuse_object(c, call, place, data);
}

static bool convert(struct checkpoint *c, const struct pickled *object,
                    const struct tree_place *place, struct data *data)
{
    struct arena *arena = c->input->arena;
    switch (object->kind) {
    case PICKLED_NONE:
        data->kind = DATA_NULL;
        return true;
    case PICKLED_BOOL:
        return tree_number(arena, place->name, DTYPE_BOOL, &(bool){object->integer}, data, c->err);
    case PICKLED_INTEGER:
    case PICKLED_UNSIGNED:
        return tree_number(arena, place->name,
                           object->kind == PICKLED_INTEGER ? DTYPE_I64 : DTYPE_U64,
                           &object->integer, data, c->err);
    case PICKLED_FLOAT:
        return tree_number(arena, place->name, DTYPE_F64, &object->real, data, c->err);
    case PICKLED_STRING:
        return tree_string(arena, place->name, object->text, object->size, data, c->err);
    case PICKLED_TUPLE:
    case PICKLED_LIST:
        return convert_list(c, object, object->kind == PICKLED_TUPLE, place, data);
    case PICKLED_DICT:
        return convert_dict(c, object->items, object->count, place, data);
    case PICKLED_CALL:
        return convert_call(c, object, place, data);
    case PICKLED_OTHER:
        return refuse(c, place, object->text, data);
    default:
        return refuse_object(c, object, place, data);
    }
}

bool checkpoint_convert(struct checkpoint *c, struct pickled *object,
                        const struct tree_place *place, struct data *data)
{
    if ((c->parts_left -= 1 + (int64_t)object->count) < 0)
        return error_set(
            c->err, "%s: its objects are shared so often that they pass the limit on their number",
            c->input->name);
    if (object->is_open)
        return refuse(c, place, "an object that contains itself", data);
    object->is_open = true;
    bool is_converted = convert(c, object, place, data);
    object->is_open = false;
    if (place->depth == 0 && !data->metadata)
        data->metadata = metadata_for(false);
    return is_converted;
}
