/* Tags, varints and lengths. */
#include "io/onnx/protobuf.h"

#include <inttypes.h>

static bool fail(const struct cursor *cursor, const char *problem, struct error *err)
{
    return error_set(err, "%s: corrupt, or not ONNX: before byte %" PRId64 " it has %s",
                     cursor->medium.name, cursor->at, problem);
}

bool wire_next_number(struct cursor *cursor, struct wire_span *span, enum wire_type type,
                      uint64_t *number, struct error *err)
{
    uint8_t byte = VARINT_MORE;
    cursor->at = span->start;
    cursor->end = span->end;
    *number = 0;
    if (type != WIRE_VARINT &&
        !cursor_little(cursor, type == WIRE_FIXED32 ? sizeof(uint32_t) : sizeof(uint64_t), number,
                       err))
        return false;
    for (int i = 0; type == WIRE_VARINT && byte >= VARINT_MORE; i++) {
        if (i == VARINT_SIZE_MAX)
            return fail(cursor, "a number that is too long", err);
        if (!cursor_take(cursor, &byte, 1, err))
            return false;
        *number |= (uint64_t)(byte % VARINT_MORE) << i * VARINT_BITS;
    }
    span->start = cursor->at;
    return true;
}

bool wire_next_field(struct cursor *cursor, struct wire_span *message, struct wire_field *field,
                     struct error *err)
{
    uint64_t tag;
    if (!wire_next_number(cursor, message, WIRE_VARINT, &tag, err))
        return false;
    *field = (struct wire_field){tag >> WIRE_TYPE_BITS, tag % (1 << WIRE_TYPE_BITS),
                                 .span.start = message->start};
    if (field->number == 0 || (field->type > WIRE_BYTES && field->type != WIRE_FIXED32))
        return fail(cursor, "a tag that means nothing", err);
    if (!wire_next_number(cursor, message, field->type == WIRE_BYTES ? WIRE_VARINT : field->type,
                          &field->value, err))
        return false;
    if (field->type == WIRE_BYTES) {
        field->span.start = message->start;
        if (!cursor_skip(cursor, field->value, err))
            return false;
    }
    message->start = field->span.end = cursor->at;
    return true;
}

const char *wire_text(struct cursor *cursor, const struct wire_field *field, struct error *err)
{
    uint64_t size = (uint64_t)(field->span.end - field->span.start);
    cursor->at = field->span.start;
    cursor->end = field->span.end;
    const char *text = cursor_copy(cursor, cursor->medium.input->arena, size, err);
    return !text || (field->type == WIRE_BYTES && strlen(text) == size) ||
                   fail(cursor, "a name that is no text", err)
               ? text
               : NULL;
}

bool wire_pair(struct cursor *cursor, struct wire_span message, const char **key,
               const char **value, struct error *err)
{
    struct wire_field field;
    *key = *value = "";
    while (wire_has_more(&message))
        if (!wire_next_field(cursor, &message, &field, err) ||
            (field.number <= 2 &&
             !(*(field.number == 1 ? key : value) = wire_text(cursor, &field, err))))
            return false;
    return true;
}
