/* Walking a model to its initializers. */
#include "base/sizes.h"
#include "io/archive.h"
#include "io/onnx/onnx.h"
#include "io/onnx/tensor.h"
#include "io/stored.h"

enum { MODEL_IR_VERSION = 1, MODEL_GRAPH = 7, MODEL_OPSET_IMPORT = 8, MODEL_METADATA_PROPS = 14 };
enum { GRAPH_INITIALIZER = 5, GRAPH_SPARSE_INITIALIZER = 15, SPARSE_VALUES = 1, OPSET_VERSION = 2 };
enum { FIRST_IR_WITH_OPSETS = 3 };

/* The fields of a model that are its metadata. */
static const char *const noted_fields[] = {
    NULL,     "ir_version",    "producer_name", "producer_version",
    "domain", "model_version", "doc_string"};

struct onnx_model {
    struct cursor cursor;
    struct input *input;
    struct error *err;
    struct data record, opsets;
    struct metadata *metadata;
    uint64_t version;
    bool has_graph;
};

static bool add_sparse(struct onnx_model *m, struct wire_span message, struct data *item)
{
    struct wire_field field = {0};
    while (wire_has_more(&message) && field.number != SPARSE_VALUES)
        if (!wire_next_field(&m->cursor, &message, &field, m->err))
            return false;
    if (!onnx_read_tensor(&m->cursor, field.span, true, item, m->err))
        return false;
    const char *name = archive_name(m->input->arena, m->input->name, item->key, m->err);
    return name && tree_refuse_type(m->input->arena, name, "a sparse tensor", item, m->err);
}

static bool read_graph(struct onnx_model *m, struct wire_span graph)
{
    struct wire_field field;
    m->has_graph = true;
    while (wire_has_more(&graph)) {
        if (!wire_next_field(&m->cursor, &graph, &field, m->err))
            return false;
        if (field.number != GRAPH_INITIALIZER && field.number != GRAPH_SPARSE_INITIALIZER)
            continue;
        struct data *item = tree_add(m->input->arena, &m->record, NULL, m->err);
        if (!item || !(field.number == GRAPH_INITIALIZER
                           ? onnx_read_tensor(&m->cursor, field.span, true, item, m->err)
                           : add_sparse(m, field.span, item)))
            return false;
    }
    return true;
}

static bool read_opset(struct onnx_model *m, struct wire_span message)
{
    struct wire_field field;
    const char *domain = "";
    uint64_t version = 0;
    while (wire_has_more(&message)) {
        if (!wire_next_field(&m->cursor, &message, &field, m->err) ||
            (field.number == 1 && !(domain = wire_text(&m->cursor, &field, m->err))))
            return false;
        version = field.number == OPSET_VERSION ? field.value : version;
    }
    domain = *domain ? domain : "ai.onnx";
    struct data *item = tree_find(&m->opsets, domain);
    return (item || (item = tree_add(m->input->arena, &m->opsets, domain, m->err))) &&
           tree_number(m->input->arena, m->input->name, DTYPE_I64, &version, item, m->err);
}

/* The first of a key stays. */
static bool note(struct onnx_model *m, const char *key, const struct data *value)
{
    return tree_find_note(m->metadata, key) ||
           tree_note(m->input->arena, m->metadata, key, value, m->err);
}

static bool take_field(struct onnx_model *m, const struct wire_field *field)
{
    struct data value = {.kind = DATA_STRING};
    const char *key;
    m->version = field->number == MODEL_IR_VERSION ? field->value : m->version;
    if (field->number < COUNT_OF(noted_fields))
        return (field->type == WIRE_BYTES
                    ? (value.text = wire_text(&m->cursor, field, m->err)) != NULL
                    : tree_number(m->input->arena, m->input->name, DTYPE_I64, &field->value, &value,
                                  m->err)) &&
               note(m, noted_fields[field->number], &value);
    if (field->number == MODEL_METADATA_PROPS)
        return wire_pair(&m->cursor, field->span, &key, &value.text, m->err) &&
               note(m, key, &value);
    return field->number == MODEL_GRAPH
               ? read_graph(m, field->span)
               : field->number != MODEL_OPSET_IMPORT || read_opset(m, field->span);
}

/* The operator sets come after the graph, and so show a file that was cut between two fields. */
static bool read_model(struct onnx_model *m, struct wire_span message, struct data *data)
{
    struct wire_field field;
    while (wire_has_more(&message))
        if (!wire_next_field(&m->cursor, &message, &field, m->err) || !take_field(m, &field))
            return false;
    if (!m->has_graph || (m->opsets.count == 0 && m->version >= FIRST_IR_WITH_OPSETS))
        return error_set(m->err, "%s: truncated, or not ONNX: it has no %s", m->input->name,
                         m->has_graph ? "opset_import" : "graph");
    *data = m->record;
    data->metadata = m->metadata;
    return note(m, "opset_import", &m->opsets) && archive_check_keys(m->input, data, m->err);
}

static bool read_lone_tensor(struct onnx_model *m, struct wire_span message, struct data *data)
{
    if (!onnx_read_tensor(&m->cursor, message, false, data, m->err))
        return false;
    struct data name = {DATA_STRING, .text = data->key};
    data->key = NULL;
    data->metadata = m->metadata;
    return !*name.text || note(m, "name", &name);
}

bool onnx_read(struct input *input, struct data *data, struct error *err)
{
    if (!input_spool(input, SHORT_PIPE_SIZE, err))
        return false;
    struct onnx_model m = {{{input->name, .input = input}, .what = "a field of ONNX"},
                           input,
                           err,
                           {.kind = DATA_RECORD},
                           {.kind = DATA_RECORD},
                           .metadata = arena_alloc(input->arena, 1, sizeof *m.metadata, err)};
    struct wire_span whole = {0, input->size}, rest = whole;
    struct wire_field field = {0};
    /* Field 2 is a number in a tensor, and a string in a model. */
    while (m.metadata && wire_has_more(&rest) && field.number != TENSOR_DATA_TYPE)
        if (!wire_next_field(&m.cursor, &rest, &field, err))
            return false;
    return m.metadata && (field.number == TENSOR_DATA_TYPE && field.type == WIRE_VARINT
                              ? read_lone_tensor
                              : read_model)(&m, whole, data);
}
