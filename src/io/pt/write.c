/* Writing a checkpoint, with only the opcodes and names that torch.load(weights_only=True) allows.
 */
#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "io/bundle.h"
#include "io/pt/opcodes.h"
#include "io/pt/pt.h"
#include "io/pt/types.h"
#include "io/zip/write.h"
#include "tensor/dtypes.h"
#include "tensor/layout.h"

#define FOLDER "archive/"

enum { PROTOCOL = 2, FIXED_PARTS = 3 };

/* After a failure it takes no more. */
struct pickler {
    struct output *output;
    struct producer *producer;
    struct error *err;
    struct arena scratch;
    struct buffer bytes, parts;
    int64_t size; /* of the tensors */
    bool has_failed;
};

static void put_bytes(struct pickler *p, const void *bytes, size_t size)
{
    p->has_failed = p->has_failed || !buffer_append(&p->bytes, bytes, size, p->err);
}

static void put(struct pickler *p, enum pickle_opcode opcode)
{
    put_bytes(p, &(uint8_t){opcode}, 1);
}

static void put_little(struct pickler *p, uint64_t number, size_t size)
{
    put_bytes(p, &(uint64_t){htole64(number)}, size);
}

static void put_integer(struct pickler *p, uint64_t bits, bool is_signed)
{
    bool is_negative = is_signed && bits > INT64_MAX;
    if (is_negative ? (int64_t)bits >= INT32_MIN : bits <= INT32_MAX) {
        put(p, PICKLE_BININT);
        put_little(p, bits, sizeof(int32_t));
        return;
    }
    put(p, PICKLE_LONG1);
    put_little(p, sizeof bits + 1, 1);
    put_little(p, bits, sizeof bits);
    put_little(p, is_negative ? UINT8_MAX : 0, 1);
}

static void put_float(struct pickler *p, double real)
{
    put(p, PICKLE_BINFLOAT);
    put_bytes(p, &(uint64_t){htobe64(f64_to_bits(real))}, sizeof real);
}

static void put_string(struct pickler *p, const char *text)
{
    if (!p->has_failed && !utf8_is_valid(text))
        p->has_failed = !error_set(p->err, "%s: the format pt needs text in UTF-8, and '%s' is not",
                                   p->output->name, text);
    put(p, PICKLE_BINUNICODE);
    put_little(p, strlen(text), sizeof(uint32_t));
    put_bytes(p, text, strlen(text));
}

static void put_global(struct pickler *p, const char *module, const char *name)
{
    put(p, PICKLE_GLOBAL);
    put_bytes(p, module, strlen(module));
    put_bytes(p, "\n", 1);
    put_bytes(p, name, strlen(name));
    put_bytes(p, "\n", 1);
}

static void put_tuple(struct pickler *p, const int64_t *integers, int count)
{
    put(p, PICKLE_MARK);
    for (int i = 0; i < count; i++)
        put_integer(p, (uint64_t)integers[i], true);
    put(p, PICKLE_TUPLE);
}

static void put_number(struct pickler *p, const struct result *number)
{
    const double *parts = number->elements;
    if (number->dtype == DTYPE_BOOL) {
        put(p, *(const bool *)number->elements ? PICKLE_NEWTRUE : PICKLE_NEWFALSE);
    } else if (dtype_is_integer(number->dtype)) {
        put_integer(p, *(const uint64_t *)number->elements, number->dtype == DTYPE_I64);
    } else if (number->dtype == DTYPE_F64) {
        put_float(p, parts[0]);
    } else {
        put_global(p, "__builtin__", "complex");
        put_float(p, parts[0]);
        put_float(p, parts[1]);
        put(p, PICKLE_TUPLE2);
        put(p, PICKLE_REDUCE);
    }
}

static bool add_part(struct pickler *p, struct zip_part part)
{
    return part.name && buffer_append(&p->parts, &part, sizeof part, p->err);
}

static bool put_storage(struct pickler *p, const struct result *tensor)
{
    const char *class = pt_storage_name(tensor->dtype);
    struct zip_part part = {arena_print(&p->scratch, p->err, FOLDER "data/%zu",
                                        p->parts.size / sizeof part - FIXED_PARTS),
                            "", .tensor = arena_copy(&p->scratch, tensor, sizeof *tensor, p->err)};
    if (!part.tensor || !add_part(p, part) || !bundle_count(p->output, tensor, &p->size, p->err))
        return false;
    put(p, PICKLE_MARK);
    put_string(p, "storage");
    put_global(p, class ? "torch" : "torch.storage", class ? class : "UntypedStorage");
    put_string(p, strrchr(part.name, '/') + 1);
    put_string(p, "cpu");
    put_integer(p, (uint64_t)(class ? shape_count(&tensor->shape) : dump_size(tensor)), true);
    put(p, PICKLE_TUPLE);
    put(p, PICKLE_BINPERSID);
    return true;
}

static bool put_tensor(struct pickler *p, const struct result *tensor)
{
    bool is_typed = pt_storage_name(tensor->dtype) != NULL;
    if (!pt_dtype_name(tensor->dtype))
        return error_set(p->err, "%s: the format pt has no %s", p->output->name,
                         dtype_name(tensor->dtype)) ||
               error_hint(p->err, "cast it with f32(x), or write safetensors");
    put_global(p, "torch._utils", is_typed ? "_rebuild_tensor_v2" : "_rebuild_tensor_v3");
    put(p, PICKLE_MARK);
    if (!put_storage(p, tensor))
        return false;
    struct layout layout = layout_contiguous(&tensor->shape);
    put_integer(p, 0, true);
    put_tuple(p, layout.shape.extent, layout.shape.rank);
    put_tuple(p, layout.access.stride, layout.shape.rank);
    put(p, PICKLE_NEWFALSE);
    put_global(p, "collections", "OrderedDict");
    put(p, PICKLE_EMPTY_TUPLE);
    put(p, PICKLE_REDUCE);
    if (!is_typed)
        put_global(p, "torch", pt_dtype_name(tensor->dtype));
    put(p, PICKLE_TUPLE);
    put(p, PICKLE_REDUCE);
    return true;
}

/* An optimizer's state is found by the numbers of its parameters. */
static void put_key(struct pickler *p, const struct result *record, const char *key)
{
    char digits[sizeof "-9223372036854775808"];
    int64_t integer = strtoll(key, NULL, 10);
    snprintf(digits, sizeof digits, "%" PRId64, integer);
    if (record->metadata && record->metadata->has_integer_keys && strcmp(digits, key) == 0)
        put_integer(p, (uint64_t)integer, true);
    else
        put_string(p, key);
}

static bool put_value(struct pickler *p, const struct result *result);

static bool put_items(struct pickler *p, const struct result *parent)
{
    bool is_record = parent->kind == RESULT_RECORD;
    if (!parent->is_tuple)
        put(p, is_record ? PICKLE_EMPTY_DICT : PICKLE_EMPTY_LIST);
    put(p, PICKLE_MARK);
    for (int64_t i = 0; i < parent->count; i++) {
        struct result item;
        if (p->has_failed || !p->producer->item(p->producer, parent, i, &item, p->err))
            return false;
        if (is_record)
            put_key(p, parent, item.key);
        if (!put_value(p, &item))
            return false;
    }
    put(p, is_record ? PICKLE_SETITEMS : parent->is_tuple ? PICKLE_TUPLE : PICKLE_APPENDS);
    return true;
}

static bool put_value(struct pickler *p, const struct result *result)
{
    if (result->kind == RESULT_RAGGED)
        return bundle_refuse(p->output->name, "pt", result, p->err);
    if (result->kind == RESULT_LIST || result->kind == RESULT_RECORD)
        return put_items(p, result);
    if (result->kind == RESULT_STRING)
        put_string(p, result->text);
    else if (result->kind == RESULT_NULL)
        put(p, PICKLE_NONE);
    else if (result->is_number)
        put_number(p, result);
    else
        return put_tensor(p, result);
    return true;
}

static bool write_archive(struct pickler *p, const struct result *result)
{
    const struct zip_part fixed[FIXED_PARTS] = {
        {.name = FOLDER "data.pkl"},
        {FOLDER "byteorder", "little", .header_size = strlen("little")},
        {FOLDER "version", "3\n", .header_size = strlen("3\n")}};
    put(p, PICKLE_PROTO);
    put_little(p, PROTOCOL, 1);
    if (!buffer_append(&p->parts, fixed, sizeof fixed, p->err) || !put_value(p, result))
        return false;
    put(p, PICKLE_STOP);
    struct zip_part *parts = (struct zip_part *)p->parts.bytes;
    parts->header = p->bytes.bytes;
    parts->header_size = p->bytes.size;
    return !p->has_failed &&
           zip_write(p->output, parts, p->parts.size / sizeof *parts, true, p->producer, p->err);
}

bool pt_write(struct output *output, const struct result *result, const struct writing *writing,
              struct error *err)
{
    struct budget *budget = output->arena->budget;
    struct pickler p = {output, writing->producer, err, {budget}, {budget}, .parts = {budget}};
    bool is_written = write_archive(&p, result);
    buffer_free(&p.bytes);
    buffer_free(&p.parts);
    arena_release(&p.scratch);
    return is_written;
}
