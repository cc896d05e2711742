/* Channels: how each load and store of a stage reaches its tasks. */
#ifndef TENSQ_RUN_CHANNEL_H
#define TENSQ_RUN_CHANNEL_H

#include "plan/window.h"

struct channel {
    const struct port *port;
    const char *memory; /* all the elements, if the host has them at hand */
    const char *direct; /* all the elements where the executor can reach them without a buffer */
    struct window window;
    bool is_twin; /* a load that is the one before it, whose buffer it shares */
};

static inline bool channel_is_pipe(const struct channel *load)
{
    return load->port->storage && !load->memory && load->port->storage->source->sequential;
}

/* Channels for the stage's loads and then its stores, in the arena; NULL with `err` set. */
struct channel *channels_open(struct arena *arena, const struct stage *stage,
                              const struct executor *executor, struct error *err);

#endif
