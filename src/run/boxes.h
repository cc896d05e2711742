/* One worker's buffers for a section whose tasks are boxes, and the task that it is at. */
#ifndef TENSQ_RUN_BOXES_H
#define TENSQ_RUN_BOXES_H

#include "run/channel.h"

struct box_buffer {
    char *bytes;

    /* A load's: the box that was last read into it; the position is -1 before any. */
    int64_t position;
    struct box box;
    struct loan loan;

    /* A store's: how the task's elements lie, and those just before `bytes` that are yet to be
     * written. */
    struct window window;
    int64_t held_first, held_count;
    size_t headroom;
    char *start; /* of its headroom, along which `bytes` may move; NULL if the lane owns it */
};

struct box_state {
    const struct section *section;
    const struct channel *loads, *stores;
    struct lane *lane;
    struct task task;
    struct partial partial;
    int64_t origin[BOX_RANK_MAX]; /* of the task's box in the domain */
    struct operand *operands;     /* the loads, then the stores */
    struct box_buffer *buffers;   /* likewise */

    /* For an ordered sink, if it encodes or a turn has several tasks: the bytes that wait. */
    char *queue;
    size_t queued_size;
    int64_t queued_first, queued_count; /* their elements */
};

/* The arena owns all that the state holds. The caller gives the operands of local ports their data.
 * A turn has at most `turn_count` elements for an ordered sink, or if that is 0 one task. */
bool box_state_open(struct box_state *state, struct arena *arena, struct executor *executor,
                    const struct section *section, const struct channel *channels,
                    int64_t turn_count, struct error *err);

/* Moves to the task with these numbers among the boxes of kept and of reduced points. */
void box_state_locate(struct box_state *state, int64_t kept_box, int64_t reduced_box);

/* The same, once the caller has set the origin and the box. */
void box_state_move(struct box_state *state);

/* Reads the loads that are pipes, or those that are not. */
bool box_state_read(struct box_state *state, bool pipes, struct error *err);

/* The position in a port's storage of the task's origin. */
int64_t box_state_position(const struct box_state *state, const struct port *port);

#endif
