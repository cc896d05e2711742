/* Making and filling frames. */
#include "value/callable.h"

#include "value/hold.h"

struct frame *frame_create(struct context *cx, struct frame *outer, int count)
{
    struct frame *frame =
        arena_alloc(cx->arena, 1, sizeof *frame + (size_t)count * sizeof *frame->slots, cx->err);
    if (!frame)
        return NULL;
    frame->holder.kind = HOLDER_FRAME;
    frame->outer = outer;
    frame->count = count;
    for (int i = 0; i < count; i++)
        frame->slots[i].kind = VALUE_UNSET;
    return frame;
}

void frame_set(struct context *cx, struct frame *frame, int slot, struct value value)
{
    struct value old = frame->slots[slot];
    frame->slots[slot] = value;
    if (frame->holder.holds_items && value_may_hold(&value))
        value_hold_in_frame(cx, frame, &value, 1);
    if (frame->holder.holds_items && value_may_hold(&old))
        value_hold_in_frame(cx, frame, &old, -1);
}
