/* Checks that stand between the files of the product. */
#ifndef TENSQ_FUZZ_GUARDS_H
#define TENSQ_FUZZ_GUARDS_H

#include <stddef.h>

/* What the last command's budget still counted when it ended. */
size_t guards_bytes_held(void);

#endif
