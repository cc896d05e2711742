/* A tensor that can only be decoded from its start. That happens once, when it is first read, into
 * the room of io/spill.h. */
#ifndef TENSQ_IO_DEFERRED_H
#define TENSQ_IO_DEFERRED_H

#include "io/stored.h"

/* Takes the elements in order. */
struct filling {
    const char *name;
    struct spill_room room;
    int64_t filled, size;
};

/* Fails if the bytes are more than the tensor has. */
bool filling_append(struct filling *filling, const void *bytes, size_t size, struct error *err);

/* Appends all the elements. Any thread may be the one that calls it. */
typedef bool deferred_decoder(void *context, struct filling *filling, struct error *err);

/* The shape is checked here. The name and the context last as long as the input. */
bool deferred_tensor(struct input *input, const char *name, struct element_format storage,
                     const struct shape *shape, deferred_decoder *decode, void *context,
                     struct data *data, struct error *err);

#endif
