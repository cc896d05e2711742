/* Writing a result as JSON: lists, records, strings and the wrapping of typed tensors. */
#include <cjson/cJSON.h>
#include <limits.h>

#include "base/utf8.h"
#include "io/json/encoder.h"
#include "io/json/json.h"
#include "io/number/numeral.h"
#include "io/output.h"
#include "tensor/dtypes.h"

enum {
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
    STRING_SPARE = 8 /* the quotes, and the 5 bytes that cJSON_PrintPreallocated asks for */
};

struct json_writer {
    struct output *output;
    const struct writing *writing;
    bool typed;
};

static bool write_value(const struct json_writer *writer, const struct result *result,
                        struct error *err);

static bool write_valid_string(struct output *output, const char *text, struct error *err)
{
    size_t size = strlen(text) * ESCAPE_SIZE + STRING_SPARE;
    char *room = output_room(output, size, err);
    if (!room)
        return false;
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    if (size > INT_MAX || !cJSON_PrintPreallocated(&string, room, (int)size, false))
        return error_set(err, "%s: a string of %zu bytes is too long to write", output->name,
                         strlen(text));
    output_advance(output, strlen(room));
    return true;
}

/* A name from a file may be in another encoding, which JSON cannot hold. */
static bool write_string(struct output *output, const char *text, struct error *err)
{
    if (utf8_is_valid(text))
        return write_valid_string(output, text, err);
    char *valid = arena_alloc(output->arena, strlen(text) + 1, UTF8_STRAY_SIZE, err);
    if (valid)
        utf8_escape_strays(valid, text);
    return valid && write_valid_string(output, valid, err);
}

static bool write_typed(const struct json_writer *writer, const struct result *tensor,
                        struct error *err)
{
    char head[(RANK_MAX + 2) * NUMERAL_ROOM];
    char *at = stpcpy(stpcpy(head, "{\"dtype\":\""), dtype_name(tensor->dtype));
    at = stpcpy(at, "\",\"shape\":[");
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        at = numeral_write(stpcpy(at, axis ? "," : ""), DTYPE_I64, &tensor->shape.extent[axis]);
    stpcpy(at, "],\"data\":");
    return output_print(writer->output, head, err) &&
           json_write_tensor(writer->output, tensor, JSON_FLAT, writer->writing, err) &&
           output_print(writer->output, "}", err);
}

static bool refuse_ragged(const struct output *output, struct error *err)
{
    error_set(err, "%s: typed-json holds dense tensors, not ragged ones or missing values",
              output->name);
    return error_hint(err, "dense(x) pads the lists, fill_none(x, 0) replaces what is missing, and "
                           "--to json keeps both");
}

static bool write_item(const struct json_writer *writer, const struct result *parent, int64_t index,
                       struct error *err)
{
    struct producer *producer = writer->writing->producer;
    struct result item;
    if (!producer->item(producer, parent, index, &item, err))
        return false;
    if (parent->kind == RESULT_RECORD &&
        !(write_string(writer->output, item.key, err) && output_print(writer->output, ":", err)))
        return false;
    return write_value(writer, &item, err);
}

static bool write_items(const struct json_writer *writer, const struct result *parent,
                        struct error *err)
{
    bool is_list = parent->kind == RESULT_LIST;
    if (!output_print(writer->output, is_list ? "[" : "{", err))
        return false;
    for (int64_t i = 0; i < parent->count; i++)
        if ((i > 0 && !output_print(writer->output, ",", err)) ||
            !write_item(writer, parent, i, err))
            return false;
    return output_print(writer->output, is_list ? "]" : "}", err);
}

static bool write_value(const struct json_writer *writer, const struct result *result,
                        struct error *err)
{
    switch (result->kind) {
    case RESULT_TENSOR:
        return writer->typed
                   ? write_typed(writer, result, err)
                   : json_write_tensor(writer->output, result, JSON_NESTED, writer->writing, err);
    case RESULT_RAGGED:
        return writer->typed
                   ? refuse_ragged(writer->output, err)
                   : json_write_ragged(writer->output, result, JSON_NESTED, writer->writing, err);
    case RESULT_LIST:
    case RESULT_RECORD:
        return write_items(writer, result, err);
    case RESULT_STRING:
        return write_string(writer->output, result->text, err);
    default:
        return output_print(writer->output, "null", err);
    }
}

bool json_write(struct output *output, const struct result *result, const struct writing *writing,
                struct error *err)
{
    struct json_writer writer = {output, writing, .typed = false};
    return write_value(&writer, result, err) &&
           (writing->is_inline || output_print(output, "\n", err));
}

bool json_write_typed(struct output *output, const struct result *result,
                      const struct writing *writing, struct error *err)
{
    struct json_writer writer = {output, writing, .typed = true};
    return write_value(&writer, result, err) && output_print(output, "\n", err);
}

static bool write_row(const struct json_writer *writer, const struct result *table, int64_t row,
                      struct error *err)
{
    struct producer *producer = writer->writing->producer;
    struct result cell;
    for (int64_t i = 0; i < table->count; i++)
        if (!producer->cell(producer, table, i, row, &cell, err) ||
            !output_print(writer->output, i == 0 ? "{" : ",", err) ||
            !write_string(writer->output, cell.key, err) ||
            !output_print(writer->output, ":", err) ||
            !(cell.kind == RESULT_RECORD ? write_row(writer, &cell, row, err)
                                         : write_value(writer, &cell, err)))
            return false;
    return output_print(writer->output, table->count == 0 ? "{}" : "}", err);
}

bool json_write_lines(struct output *output, const struct result *result,
                      const struct writing *writing, struct error *err)
{
    if (result->kind == RESULT_TENSOR && result->shape.rank > 0)
        return json_write_tensor(output, result, JSON_LINES, writing, err);
    if (result->kind == RESULT_RAGGED)
        return json_write_ragged(output, result, JSON_LINES, writing, err);
    bool is_table = result->is_table;
    if (result->kind != RESULT_LIST && !is_table)
        return json_write(output, result, writing, err);
    struct json_writer writer = {output, writing, .typed = false};
    for (int64_t i = 0; i < (is_table ? result->rows : result->count); i++)
        if (!(is_table ? write_row : write_item)(&writer, result, i, err) ||
            !output_print(output, "\n", err))
            return false;
    return true;
}
