/* Only counts and sorts must have all of something at once. */
#include "run/fit.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "plan/cuts.h"
#include "scalar/order.h"

static bool refuse_size(const char *what, int64_t count, double needed, const char *memory,
                        double room, struct error *err)
{
    const double mebibyte = 1 << 20;
    return error_set(err,
                     "out of %s: %s %" PRId64
                     " values needs at least %.0f MiB, and there is room for %.6g MiB",
                     memory, what, count, ceil(needed / mebibyte), floor(room / mebibyte));
}

/* The sizes are the least that the executors need. */
bool fit_check(const struct runner *runner, const struct section *section, struct error *err)
{
    const struct core *core = section->core;
    if (!core)
        return true;
    bool counts = core->kind == CORE_COUNT;
    if (!counts && !core_orders(core->kind))
        return true;
    const char *what = counts ? "counting each of" : "ordering a list of";
    int64_t count =
        counts ? core->width
               : cut_longest_list(section, (struct cut){0}, (struct cut){section->unit_count, 0});
    size_t on_host = counts ? sizeof(int64_t) : 2 * sort_key_size(core->dtype);
    size_t on_device = counts || core->kind == CORE_SELECT ? dtype_size(core->result)
                                                           : 2 * sizeof(struct sort_item);
    double left = (double)budget_left(runner->graph->arena->budget);
    double device = (double)runner->options.device_size;
    if ((double)count * (double)on_host > left)
        return refuse_size(what, count, (double)count * (double)on_host, "memory", left, err) ||
               error_hint(err,
                          "the budget is the memory available, or $TENSQ_MEMORY if set; sorts and "
                          "quantiles go by way of scratch files for a list of up to %d times that",
                          FIT_BUDGETS_MAX);
    if (device > 0 && (double)count * (double)on_device > device)
        return refuse_size(what, count, (double)count * (double)on_device, "GPU memory", device,
                           err) ||
               error_hint(err, "use --device cpu");
    return true;
}

/* Temporaries may take half of the budget, and three quarters of a device's memory. */
int64_t fit_longest_list(const struct runner *runner, enum core_kind kind, enum dtype dtype)
{
    enum { LEAST = 2048, DEVICE_SHARE = 4 };
    const struct budget *budget = runner->graph->arena->budget;
    size_t room = budget_left(budget) < budget->limit / 2 ? budget_left(budget) : budget->limit / 2;
    size_t size = dtype_size(dtype), key = sort_key_size(dtype);
    size_t arrays = size + (kind == CORE_ARGSORT ? sizeof(int64_t) : kind == CORE_SORT ? size : 0);
    int64_t longest =
        (int64_t)(room / (arrays + key + (kind == CORE_ARGSORT ? sizeof(int64_t) : key)));
    if (runner->options.device_size > 0)
        longest = size_min(longest, runner->options.device_size / DEVICE_SHARE /
                                        (int64_t)(arrays + 2 * sizeof(struct sort_item)));
    return runner->options.spills ? LEAST : size_max(longest, LEAST);
}
