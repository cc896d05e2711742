/* A pipe streams if one load reads it, from front to back, in the last plan. */
#include "run/pipes.h"

#include "plan/tiling.h"

static bool is_pipe(const struct source *source)
{
    return source && !source->memory && source->sequential;
}

void pipes_count_readers(const struct stage *plan, int change)
{
    const struct port *load;
    const struct storage *part;
    for (const struct stage *stage = plan; stage; stage = stage->next)
        for (int i = 0; (load = stage_load(stage, i)); i++)
            for (size_t j = 0; (part = port_part(load, j)); j++)
                if (part->source && part->source->shared_readers)
                    *part->source->shared_readers += change;
}

/* A pipe must have no other reader at all. A compressed source can start again, so it is enough
 * that it has no other in the stage. */
static bool reads_alone(const struct stage *stage, const struct port *load, enum run_mode mode)
{
    const struct source *source = load->storage->source;
    if (!source->compressed)
        return mode == RUN_LAST && load->storage->reader_count == 1 &&
               (!source->shared_readers || *source->shared_readers == 1);
    const struct port *each;
    for (int i = 0; (each = stage_load(stage, i)); i++) {
        const struct source *other = each != load && each->storage ? each->storage->source : NULL;
        if (other == source ||
            (other && other->shared_readers && other->shared_readers == source->shared_readers))
            return false;
    }
    return true;
}

/* A load program's pipe must go along with what it stores, and a store program's never streams. */
static bool reads_in_order(const struct stage *stage, int number, int load)
{
    const struct section *section = stage->sections[number];
    const struct port *port = &section->loads[load];
    if (section->core)
        return core_descriptor_of(section->core->kind)->shares[load] != SHARE_WHOLE &&
               section->cuts.are_in_order;
    return number != SECTION_STORE && tiling_reads_in_order(section, port) &&
           (!section->link ||
            (section->link->is_in_order &&
             memcmp(port->access.stride, section->stores->access.stride,
                    (size_t)section->domain.rank * sizeof *port->access.stride) == 0));
}

void pipes_find_spooled(const struct stage *stage, enum run_mode mode)
{
    for (int number = 0; number < STAGE_SECTIONS; number++) {
        const struct section *section = stage->sections[number];
        for (int i = 0; section && i < section->program.load_count; i++) {
            struct port *load = &section->loads[i];
            const struct storage *part;
            for (size_t j = 0; (part = port_part(load, j)); j++)
                load->is_spooled |= is_pipe(part->source) &&
                                    !(part == load->storage && reads_alone(stage, load, mode) &&
                                      reads_in_order(stage, number, i));
        }
    }
}

bool pipes_spool(const struct stage *stage, struct error *err)
{
    const struct port *load;
    const struct storage *part;
    for (int i = 0; (load = stage_load(stage, i)); i++)
        for (size_t j = 0; load->is_spooled && (part = port_part(load, j)); j++)
            if (is_pipe(part->source) && !part->source->spool(part->source, err))
                return false;
    return true;
}
