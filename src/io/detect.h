/* Choosing the format of an input. */
#ifndef TENSQ_IO_DETECT_H
#define TENSQ_IO_DETECT_H

#include "io/compression/compression.h"
#include "io/input.h"

#define DETECT_RAW_HINT "only if it has no header, and is all elements, add --from raw"

/* Goes by a binary format's signature, then --from, then the extension, then how the text opens.
 * Fails, naming what it found, if the input is empty or of a kind that cannot be read. */
bool detect_format(struct input *input, const struct format **format, struct error *err);

/* By the signature alone. NULL if it has none. */
bool detect_signature(struct input *input, const struct format **format, struct error *err);

/* NULL if it is not compressed. */
bool detect_compression(struct input *input, const struct compression **compression,
                        struct error *err);

/* Whether a file that begins with this text would be taken for another kind by its signature. */
bool detect_has_signature(const char *text, size_t size);

#endif
