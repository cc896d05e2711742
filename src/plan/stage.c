/* Going through the sections of a stage. */
#include "plan/stage.h"

struct port *stage_load(const struct stage *stage, int index)
{
    for (int i = 0; i < STAGE_SECTIONS; i++) {
        const struct section *section = stage->sections[i];
        if (section && index < section->program.load_count)
            return &section->loads[index];
        index -= section ? section->program.load_count : 0;
    }
    return NULL;
}

struct storage *port_part(const struct port *load, size_t index)
{
    struct storage *storage = load->storage;
    if (!storage || storage->kind != STORAGE_JOINED)
        return index == 0 ? storage : NULL;
    while (storage->padded)
        storage = storage->padded;
    return index < storage->node->input_count ? storage->parts[index].storage : NULL;
}
