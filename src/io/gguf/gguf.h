/* GGUF, the format of llama.cpp: metadata, a list of tensors, and their aligned elements. */
#ifndef TENSQ_IO_GGUF_GGUF_H
#define TENSQ_IO_GGUF_GGUF_H

#include "io/format.h"

/* The function of struct format. */
bool gguf_read(struct input *input, struct data *data, struct error *err);

#endif
