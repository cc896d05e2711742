/* What the parts of the reader share. */
#ifndef TENSQ_IO_PT_CHECKPOINT_H
#define TENSQ_IO_PT_CHECKPOINT_H

#include "io/pt/pickle.h"
#include "io/stored.h"
#include "io/tree.h"

/* The bytes that tensors are views of. */
struct pt_storage {
    const char *key;
    int64_t element_size; /* 0 if its type is unknown */
    int64_t size;

    /* Where they lie, once that is known. */
    struct medium medium;
    int64_t offset;
};

struct checkpoint {
    struct input *input;
    struct arena scratch;
    struct error *err;
    struct table storages;
    bool big_endian;
    int64_t parts_left; /* shared objects could make a tree of any size */

    /* Sets the storage's medium. */
    bool (*locate)(struct checkpoint *checkpoint, struct pt_storage *storage, const char *name);
};

/* Lists the storages that a pickle refers to. */
bool checkpoint_list_storages(struct checkpoint *c, const struct pickle *pickle);

/* NULL if there is none. */
struct pt_storage *checkpoint_find_storage(const struct checkpoint *c, const char *key);

/* Leaves `done` false unless the call is one that makes a tensor. */
bool checkpoint_tensor(struct checkpoint *c, const struct pickled *call, const char *name,
                       struct data *data, bool *done);

/* The data that an object stands for. */
bool checkpoint_convert(struct checkpoint *c, struct pickled *object,
                        const struct tree_place *place, struct data *data);

#endif
