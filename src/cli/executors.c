/* Opening the executors, and the cost model of --device auto. */
#include "cli/executors.h"

#include "gpu/gpu.h"
#include "plan/cost.h"

/* They are fixed, because asking the driver about its devices is most of the start-up. */
static const double gpu_start_seconds = 0.5, gpu_stage_seconds = 200e-6;
static const double gpu_bytes_per_second = 10e9;
static const double gpu_threads = 100; /* the CPU threads that it computes as fast as */

static void use_gpu(struct runner *runner, struct gpu_executor *gpu)
{
    runner->executor = &gpu->executor;
    runner->options = plan_options_for_device(runner->options, gpu->memory);
}

static void dispatch(struct dispatcher *dispatcher, struct runner *runner, const struct stage *plan)
{
    struct executors *executors = (struct executors *)dispatcher;
    struct cost cost = cost_of_plan(plan);
    double on_gpu = (executors->gpu ? 0 : gpu_start_seconds) + cost.stages * gpu_stage_seconds +
                    cost.bytes / gpu_bytes_per_second + cost.seconds / gpu_threads;
    if (executors->gpu_failed || cost.seconds / runner->threads <= on_gpu)
        return;
    struct error ignored;
    if (!executors->gpu)
        executors->gpu = gpu_executor_open(executors->arena, 0, &ignored);
    if (executors->gpu)
        use_gpu(runner, executors->gpu);
    executors->gpu_failed = !executors->gpu;
}

bool executors_open(struct executors *executors, struct arena *arena, const struct options *options,
                    struct runner *runner, struct error *err)
{
    *executors = (struct executors){{dispatch}, .arena = arena};
    cpu_executor_init(&executors->cpu, options->isa);
    runner->executor = &executors->cpu.executor;
    runner->direct = &executors->cpu.direct.direct;
    runner->options = options->plan;
    runner->dispatcher = options->device == DEVICE_AUTO ? &executors->dispatcher : NULL;
    if (options->device != DEVICE_GPU)
        return true;
    if (!(executors->gpu = gpu_executor_open(arena, options->gpu, err)))
        return !err->hint[0] && error_hint(err, "--device cpu gives the same results");
    use_gpu(runner, executors->gpu);
    return true;
}
