/* The safetensors format: the length of a JSON header, the header, and the elements. */
#ifndef TENSQ_IO_SAFETENSORS_SAFETENSORS_H
#define TENSQ_IO_SAFETENSORS_SAFETENSORS_H

#include "io/format.h"

/* Whether bytes, the first of an input, begin a header in a way that elements hardly would. */
bool safetensors_recognise(const char *bytes, size_t size);

/* The functions of struct format. */
bool safetensors_read(struct input *input, struct data *data, struct error *err);
bool safetensors_write(struct output *output, const struct result *result,
                       const struct writing *writing, struct error *err);

#endif
