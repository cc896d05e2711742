/* The *elements* of a file of version 5, one for each variable. libmatio believes every size that
 * it reads, ignores checksums, and does not say where a variable's numbers are. So their tags are
 * walked first. */
#ifndef TENSQ_IO_MAT_ELEMENTS_H
#define TENSQ_IO_MAT_ELEMENTS_H

#include "io/input.h"

enum { MAT_HEADER_SIZE = 128 };

struct mat_element {
    int64_t start, size; /* after its tag */
    bool is_compressed;

    /* If it is a real array, and not compressed: the type of its numbers, and where they are. */
    uint64_t numbers_type;
    int64_t numbers_start;
};

struct mat_file {
    struct input *input;
    bool big_endian;
    struct mat_element *elements;
    size_t count; /* without the last, if that is the private data of MATLAB's objects */
};

/* The first two fields are set. */
bool mat_list_elements(struct mat_file *file, struct error *err);

/* Listing passes over the numbers of a compressed array. This takes them too, and the checksum. Any
 * thread may call it. */
bool mat_check_element(const struct mat_file *file, const struct mat_element *element,
                       const char *name, struct error *err);

#endif
