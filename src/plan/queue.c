/* A binary heap. */
#include "plan/queue.h"

struct queue_entry {
    size_t id;
    void *item;
};

bool queue_push(struct queue *queue, struct arena *arena, size_t id, void *item, struct error *err)
{
    if (queue->count == queue->capacity) {
        void *grown =
            arena_grow(arena, queue->entries, queue->capacity, sizeof *queue->entries, err);
        if (!grown)
            return false;
        queue->entries = grown;
        queue->capacity++;
    }
    size_t at = queue->count++;
    for (; at > 0 && queue->entries[(at - 1) / 2].id < id; at = (at - 1) / 2)
        queue->entries[at] = queue->entries[(at - 1) / 2];
    queue->entries[at] = (struct queue_entry){id, item};
    return true;
}

void *queue_pop(struct queue *queue)
{
    if (queue->count == 0)
        return NULL;
    struct queue_entry *entries = queue->entries, last = entries[--queue->count];
    void *top = entries[0].item;
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && entries[child + 1].id > entries[child].id;
        if (entries[child].id <= last.id)
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return top;
}
