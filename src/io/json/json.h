/* JSON, typed JSON and JSON Lines. */
#ifndef TENSQ_IO_JSON_JSON_H
#define TENSQ_IO_JSON_JSON_H

#include "io/format.h"

/* Whether loaded text opens with '[' or '{', is one JSON scalar, or is blank. */
bool json_recognise(const char *text, size_t size);

/* The functions of struct format. json_read stacks the top-level values if there are several, and
 * json_read_lines always. Valid JSON that is no tensor gives DATA_UNUSABLE. */
bool json_read(struct input *input, struct data *data, struct error *err);
bool json_read_lines(struct input *input, struct data *data, struct error *err);

bool json_write(struct output *output, const struct result *result, const struct writing *writing,
                struct error *err);
bool json_write_typed(struct output *output, const struct result *result,
                      const struct writing *writing, struct error *err);
bool json_write_lines(struct output *output, const struct result *result,
                      const struct writing *writing, struct error *err);

#endif
