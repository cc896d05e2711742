/* The wire format of Protocol Buffers, read in place. */
#ifndef TENSQ_IO_ONNX_PROTOBUF_H
#define TENSQ_IO_ONNX_PROTOBUF_H

#include "io/cursor.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

enum { WIRE_TYPE_BITS = 3, VARINT_BITS = 7, VARINT_MORE = 1 << VARINT_BITS, VARINT_SIZE_MAX = 10 };

/* Bytes of the input. Reading a message moves its start. */
struct wire_span {
    int64_t start, end;
};

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;        /* but for WIRE_BYTES */
    struct wire_span span; /* of the value, without a length */
};

static inline bool wire_has_more(const struct wire_span *message)
{
    return message->start < message->end;
}

/* Takes the first field of a message. */
bool wire_next_field(struct cursor *cursor, struct wire_span *message, struct wire_field *field,
                     struct error *err);

/* Takes the first number of a field's span, whether that is packed or not. */
bool wire_next_number(struct cursor *cursor, struct wire_span *span, enum wire_type type,
                      uint64_t *number, struct error *err);

/* A string field, in the input's arena. NULL with `err` set. */
const char *wire_text(struct cursor *cursor, const struct wire_field *field, struct error *err);

/* A message of two strings, which may be left out. */
bool wire_pair(struct cursor *cursor, struct wire_span message, const char **key,
               const char **value, struct error *err);

#endif
