/* The words of a tensor of text. Its elements are int32 *codes*, which number the words in byte
 * order, so that comparing codes is comparing text. */
#ifndef TENSQ_TENSOR_DICTIONARY_H
#define TENSQ_TENSOR_DICTIONARY_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

/* An implementation embeds this as its first member. */
struct dictionary {
    /* Sets the words, some of which no element may have. NULL if they are set from the start. */
    bool (*fill)(struct dictionary *dictionary, struct error *err);
    const char **words;
    int64_t count;

    /* From a file of text, where it could have been meant as numbers: as in struct data. */
    const char *reason, *hint;
    bool is_inferred; /* the file does not say that it is text; only some cell is no number */

    pthread_mutex_t lock; /* zero is unlocked */
    atomic_bool is_filled;
};

/* Comes before any use of the words. Any thread may call it, again too. */
static inline bool dictionary_load(struct dictionary *dictionary, struct error *err)
{
    if (!dictionary->fill || dictionary->is_filled)
        return true;
    pthread_mutex_lock(&dictionary->lock);
    bool is_filled = dictionary->is_filled || dictionary->fill(dictionary, err);
    dictionary->is_filled = is_filled;
    pthread_mutex_unlock(&dictionary->lock);
    return is_filled;
}

#endif
