/* The words of a tensor of text. Its elements are int32 *codes*, which number the words in byte
 * order, so that comparing codes is comparing text. */
#ifndef TENSQ_TENSOR_DICTIONARY_H
#define TENSQ_TENSOR_DICTIONARY_H

#include <stdint.h>

#include "base/error.h"

/* An implementation embeds this as its first member. */
struct dictionary {
    /* Sets the words, some of which no element may have. Any thread may call it, again too. */
    bool (*load)(struct dictionary *dictionary, struct error *err);
    const char **words;
    int64_t count;

    /* From a file of text, where it could have been meant as numbers: as in struct data. */
    const char *reason, *hint;
    bool is_inferred; /* the file does not say that it is text; only some cell is no number */
};

#endif
