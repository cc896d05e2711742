/* Channels: how each load and store of a stage reaches its tasks. */
#ifndef TENSQ_RUN_CHANNEL_H
#define TENSQ_RUN_CHANNEL_H

#include "plan/window.h"

struct channel {
    const struct port *port;
    const char *direct; /* all the elements, if they need no buffer */
    struct window window;
};

static inline bool channel_is_pipe(const struct channel *load)
{
    return load->port->storage && !load->direct && load->port->storage->source->sequential;
}

/* Channels for the stage's loads and then its stores, in the arena; NULL with `err` set. */
struct channel *channels_open(struct arena *arena, const struct stage *stage, struct error *err);

#endif
