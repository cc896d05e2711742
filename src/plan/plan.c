/* Stages are planned last first: each takes the latest targets that are waiting, and what it cuts
 * becomes new targets. */
#include "plan/plan.h"

#include "base/sizes.h"
#include "plan/core_stage.h"

struct plan_options plan_default_options(void)
{
    return (struct plan_options){
        .fuse = true, .buffer_size = 256 << 10, .row_limit = 256 << 10, .cache_size = 8 << 20};
}

/* Every task costs some tens of microseconds on a device, so its buffers are larger. On a small
 * device they shrink until several lanes fit. */
struct plan_options plan_options_for_device(struct plan_options options, int64_t size)
{
    enum { LARGER = 8, BUFFER_SHARE = 256, ROW_SHARE = 1024, LEAST = 64 };
    options.device_size = size_max(size, 1);
    options.buffer_size = size_floor_power_of_two(
        size_clamp(size / BUFFER_SHARE, LEAST, LARGER * options.buffer_size));
    options.row_limit = size_clamp(size / ROW_SHARE, LEAST, options.row_limit);
    return options;
}

static bool plan_stage(struct planner *planner, struct target *target)
{
    struct group group;
    if (!planner_add_stage(planner) || !group_gather(planner, target, &group) ||
        !core_stage_try(planner, &group))
        return false;
    struct section **main = &planner->first->sections[SECTION_MAIN];
    return *main ||
           ((*main = group_section(planner, &group)) && group_commit(planner, &group, *main));
}

bool plan_build(struct arena *arena, const struct plan_options *options, const struct root *roots,
                size_t count, bool is_last, struct plan *plan, struct error *err)
{
    struct planner planner = {.arena = arena, .scratch.budget = arena->budget, .err = err};
    struct usage_survey survey = {0};
    planner.context = (struct fusion_context){&planner.scratch, arena, options, .is_last = is_last};
    bool planned = usage_survey(&survey, arena, options, roots, count, is_last, err);
    for (size_t i = 0; i < count && planned; i++)
        planned = planner_add_root(&planner, &roots[i]);
    for (struct target *target; planned && (target = queue_pop(&planner.waiting));) {
        planned = plan_stage(&planner, target);
        arena_release(&planner.scratch);
    }
    *plan = (struct plan){.first = planner.first};
    usage_end(&survey, plan);
    return planned;
}
