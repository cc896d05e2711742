/* Charging for plans, list items and written bytes before the product spends them. */
#include "allowance.h"

#include "base/file.h"
#include "io/plugin.h"
#include "plan/plan.h"
#include "wrap.h"

/* In units of one instruction on one element. The prices are rough. */
enum { ALLOWANCE = 400000, TASK_PRICE = 100, OPERATION_PRICE = 50, CORE_PRICE = 8 };

static double left;

void allowance_renew(void)
{
    left = ALLOWANCE;
}

bool allowance_is_spent(void)
{
    return left < 0;
}

static bool spend(double units, struct error *err)
{
    left -= units;
    return left >= 0 || error_set(err, "the fuzzer's allowance of work is spent");
}

static double points_of(const struct box *box)
{
    double points = 1;
    for (int axis = 0; axis < box->rank; axis++)
        points *= (double)box->extent[axis];
    return points;
}

static double price_of(const struct section *section)
{
    double points = points_of(&section->domain);
    if (section->core) {
        for (int i = 0; i < BATCH_ARRAYS; i++)
            points += (double)section->counts[i];
        return (points + (double)section->unit_count) * CORE_PRICE;
    }
    double tasks = points > 0 ? points / points_of(&section->workload.largest) : 1;
    return (points + tasks * TASK_PRICE) * (section->program.instruction_count + 1);
}

WRAP(plan_build);
bool wrapped_plan_build(struct arena *arena, const struct plan_options *options,
                        const struct root *roots, size_t count, bool is_last, struct plan *plan,
                        struct error *err)
{
    if (!real_plan_build(arena, options, roots, count, is_last, plan, err))
        return false;
    for (const struct stage *stage = plan->first; stage; stage = stage->next)
        for (int i = 0; i < STAGE_SECTIONS; i++)
            if (stage->sections[i] && !spend(price_of(stage->sections[i]), err))
                return false;
    return true;
}

WRAP(graph_spend);
bool wrapped_graph_spend(struct graph *g, size_t operations)
{
    return real_graph_spend(g, operations) && spend((double)operations * OPERATION_PRICE, g->err);
}

WRAP(file_write);
bool wrapped_file_write(int fd, const char *name, int64_t offset, const void *bytes, size_t size,
                        struct error *err)
{
    return spend((double)size, err) && real_file_write(fd, name, offset, bytes, size, err);
}

WRAP(file_reserve);
bool wrapped_file_reserve(int fd, const char *name, int64_t size, struct error *err)
{
    return spend((double)size, err) && real_file_reserve(fd, name, size, err);
}

/* Those beside the usual build would not find the functions that they call. */
WRAP(plugin_load);
const void *wrapped_plugin_load(enum plugin_id id, const char *name, struct error *err)
{
    error_set(err, "%s: the fuzzer has no plug-in for %s", name, plugin_at(id)->purpose);
    return NULL;
}
