/* Channels: how each load and store of a section reaches its tasks. */
#ifndef TENSQ_RUN_CHANNEL_H
#define TENSQ_RUN_CHANNEL_H

#include "plan/window.h"

struct channel {
    const struct port *port;
    const char *memory; /* all the elements, if the host has them at hand */
    const char *direct; /* all the elements where the executor can reach them without a buffer */
    struct window window;
    bool is_wide; /* a store that spans the reduced axes */
    bool borrows; /* a load whose source may lend its runs; a task's only run is used in place */
    bool is_twin; /* a load that is the one before it, whose buffer it shares */
};

static inline bool channel_is_pipe(const struct channel *load)
{
    const struct storage *storage = load->port->storage;
    return storage && storage->source && !load->memory && storage->source->sequential;
}

/* A system call costs as much as copying this many bytes. */
enum { CHANNEL_CALL_COST = 2048 };

/* The elements of a source that a stage is about to read for `cost`, counted in bytes copied: in
 * memory, or as a mapping if that is `wanted` or the source is read time and again; or NULL. */
const char *channel_reach(const struct storage *storage, double cost, bool wanted);

/* Channels for the section's loads and then its stores, in the arena; NULL with `err` set. */
struct channel *channels_open(struct arena *arena, const struct section *section,
                              const struct executor *executor, struct error *err);

/* Opens a lane that the arena closes. */
bool channel_open_lane(struct arena *arena, struct executor *executor,
                       const struct workload *workload, struct lane **lane, struct error *err);

#endif
