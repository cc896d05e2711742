/* A feed: text that is taken one JSON value or table row at a time, as it arrives. */
#ifndef TENSQ_IO_FEED_H
#define TENSQ_IO_FEED_H

#include "io/inputs.h"

struct feed;

/* The arena owns it. NULL with `err` set. */
struct feed *feed_open(struct arena *arena, const struct input_request *request, struct error *err);

/* Waits for the next value or row, and for no more of the text than that. Its tree goes to the
 * arena, which is that of `inputs`. At the end of the text `*line` is 0, and otherwise the number
 * of the line where the item begins. */
bool feed_take(struct feed *feed, struct inputs *inputs, struct arena *arena, struct data *data,
               int64_t *line, struct error *err);

#endif
