/* gpu-bandwidth [MEBIBYTES [WORD]]: times programs whose inputs and result lie on the GPU, beside a
 * device-to-device copy. Each time is the host's, around all the stages with their launches and
 * waits. A program is credited with reading each input once and writing its result. WORD picks the
 * programs that contain it. Last comes a product, with its rate of arithmetic. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/sizes.h"
#include "gpu/gpu.h"
#include "lang/program.h"
#include "tensor/dtypes.h"
#include "value/convert.h"

enum { INPUTS = 3, ROUNDS = 7, THREADS = 4, DEFAULT_MEBIBYTES = 4096, DEVICE_SHARE = 16 };
enum { PRODUCT_ORDER_MAX = 8192 };

static const struct job {
    enum dtype dtype;
    int inputs;
    const char *program;
} jobs[] = {
    {DTYPE_F32, 1, "x * 2"},
    {DTYPE_F32, 3, "x * y + z"},
    {DTYPE_F64, 3, "x * y + z"},
    {DTYPE_F16, 3, "x * y + z"},
    {DTYPE_F32, 2, "x % y"},
    {DTYPE_I64, 2, "x % y"},
    {DTYPE_F32, 1, "exp(x)"},
    {DTYPE_F32, 1, "sum(x)"},
    {DTYPE_F64, 1, "sum(x)"},
    {DTYPE_I32, 1, "sum(x)"},
    {DTYPE_F32, 1, "prod(x)"},
    {DTYPE_F32, 1, "max(x)"},
    {DTYPE_F32, 1, "argmax(x)"},
    {DTYPE_F32, 1, "var(x)"},
    {DTYPE_F32, 2, "sum(x * y)"},
    {DTYPE_F32, 1, "sum(x.reshape(-1, 8192), 0)"},
    {DTYPE_F32, 1, "sum(x.reshape(-1, 8192), 1)"},
    {DTYPE_F32, 1, "prod(x.reshape(-1, 8192), 0)"},
    {DTYPE_F32, 1, "prod(x.reshape(-1, 8192), 1)"},
    {DTYPE_F32, 1, "sum(x.reshape(-1, 4), 1)"},
    {DTYPE_F32, 1, "softmax(x.reshape(-1, 1024))"},
    {DTYPE_F32, 1, "x.reshape(-1, 8192).T"},
};

struct bench {
    struct observer observer;
    struct dispatcher dispatcher;
    struct gpu_executor *gpu;
    struct budget *budget;
    size_t size;
    char *buffers[INPUTS + 1]; /* the inputs, then the result */
    struct source sources[INPUTS];
    char *target;
    double started, seconds;
    struct error *err;
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void begin_stage(struct observer *observer, const struct stage *stage)
{
    (void)stage;
    ((struct bench *)observer)->started = now();
}

static void end_stage(struct observer *observer, const struct stage *stage, int threads)
{
    (void)stage, (void)threads;
    ((struct bench *)observer)->seconds += now() - ((struct bench *)observer)->started;
}

static void place(struct bench *bench, struct storage *storage)
{
    if (!storage || storage->kind != STORAGE_GIVEN || (storage->sink && storage->sink->memory) ||
        (storage->source && storage->source->memory))
        return;
    storage->on_device = true;
    storage->address =
        storage->sink ? bench->target : bench->buffers[storage->source - bench->sources];
}

/* Tells each plan that its inputs and its result are on the device. */
static void place_plan(struct dispatcher *dispatcher, struct runner *runner,
                       const struct stage *plan)
{
    (void)runner;
    struct bench *bench = (struct bench *)((char *)dispatcher - offsetof(struct bench, dispatcher));
    for (const struct stage *stage = plan; stage; stage = stage->next) {
        const struct section *storing = stage_storing(stage);
        for (int i = 0; stage_load(stage, i); i++)
            place(bench, stage_load(stage, i)->storage);
        for (int i = 0; i < storing->program.store_count; i++)
            place(bench, storing->stores[i].storage);
    }
}

static bool bind_inputs(struct bench *bench, struct graph *graph, struct machine *machine,
                        enum dtype dtype)
{
    static const char *const names[INPUTS] = {"x", "y", "z"};
    struct shape shape = {1, {(int64_t)(bench->size / dtype_size(dtype))}};
    for (int i = 0; i < INPUTS; i++) {
        struct value value;
        bench->sources[i] = (struct source){names[i], dtype, .count = shape.extent[0]};
        if (!value_tensor(graph_source(graph, &bench->sources[i], &shape), &value) ||
            !program_bind(machine, names[i], value))
            return false;
    }
    return true;
}

/* Leaves the time in the bench, and gives the bytes of the result. */
static bool run_program(struct bench *bench, enum dtype dtype, const char *program, char *target,
                        double *written)
{
    struct arena arena = {.budget = bench->budget};
    struct graph graph = {.arena = arena_create_collected(&arena, bench->err), .err = bench->err};
    struct runner runner = {&graph,
                            &bench->gpu->executor,
                            plan_options_for_device(plan_default_options(), bench->gpu->memory),
                            THREADS,
                            thread_pool_create(&arena, bench->err),
                            &bench->observer,
                            .dispatcher = &bench->dispatcher};
    struct context cx = {&graph, &runner, graph.arena, .err = bench->err};
    struct host host = {0};
    struct machine *machine = graph.arena ? machine_create(&cx, &host) : NULL;
    struct sink sink = {.name = "the device"};
    struct root root = {.sink = &sink};
    const struct unit *unit;
    struct ending ending;
    bench->target = target;
    bool ran = runner.pool && machine && bind_inputs(bench, &graph, machine, dtype) &&
               (unit = program_parse(machine, (struct program_text){program, strlen(program)})) &&
               program_run(machine, unit, &ending) &&
               (root.node = convert_to_tensor(&cx, ending.value));
    bench->seconds = 0;
    ran = ran && run_roots(&runner, &root, 1, RUN_LAST, bench->err);
    *written = ran ? (double)root.node->count * (double)dtype_size(root.node->dtype) : 0;
    arena_release(&arena);
    return ran;
}

/* Scattered values: from 0.5 to 1.5 for floats, and from 500 to 1500 for integers. */
static bool fill_inputs(struct bench *bench, enum dtype dtype)
{
    for (int i = 0; i < INPUTS; i++) {
        char program[256];
        double written;
        snprintf(program, sizeof program,
                 "%s(((arange(len(x)) + %d) * 611953 %% 1000003 / 1000003 + 0.5) * %d)",
                 dtype_short_name(dtype), i, dtype_is_float(dtype) ? 1 : 1000);
        if (!run_program(bench, dtype, program, bench->buffers[i], &written))
            return false;
    }
    return true;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static bool time_copy(struct bench *bench, driver_stream stream, double *seconds)
{
    const struct driver *driver = &bench->gpu->device.driver;
    driver_result (*copy)(device_address, device_address, size_t, driver_stream);
    void *call = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemcpyDtoDAsync_v2");
    memcpy(&copy, &call, sizeof copy);
    double start = now();
    driver_result result = copy(device_address_of(bench->buffers[INPUTS]),
                                device_address_of(bench->buffers[0]), bench->size, stream);
    result = result == DRIVER_SUCCESS ? driver->wait(stream) : result;
    *seconds = now() - start;
    return driver_check(driver, result, "copy", bench->err);
}

static bool time_job(struct bench *bench, const struct job *job, driver_stream stream)
{
    double times[ROUNDS], copies[ROUNDS], written = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (!time_copy(bench, stream, &copies[round]) ||
            !run_program(bench, job->dtype, job->program, bench->buffers[INPUTS], &written))
            return false;
        times[round] = bench->seconds;
    }
    double rate = (job->inputs * (double)bench->size + written) / median(times);
    double copy_rate = 2 * (double)bench->size / median(copies);
    printf("%-4s %-30s %8.3f %7.0f %7.0f %5.0f%%\n", dtype_short_name(job->dtype), job->program,
           median(times) * 1e3, rate * 1e-9, copy_rate * 1e-9, 100 * rate / copy_rate);
    return fflush(stdout) == 0;
}

static bool time_product(struct bench *bench)
{
    int order = PRODUCT_ORDER_MAX;
    while ((size_t)order * (size_t)order * sizeof(float) > bench->size)
        order /= 2;
    char program[128];
    snprintf(program, sizeof program, "n = %d; x[:n * n].reshape(n, n) @ y[:n * n].reshape(n, n)",
             order);
    double times[ROUNDS], written;
    if (!fill_inputs(bench, DTYPE_F32))
        return false;
    for (int round = 0; round < ROUNDS; round++) {
        if (!run_program(bench, DTYPE_F32, program, bench->buffers[INPUTS], &written))
            return false;
        times[round] = bench->seconds;
    }
    printf("f32  x @ y of order %d: %.4g GFLOP/s\n", order,
           2e-9 * order * order * order / median(times));
    return fflush(stdout) == 0;
}

static bool time_jobs(struct bench *bench, const char *word, driver_stream stream)
{
    printf("%s, inputs of %zu MiB, median of %d\n%-35s %8s %7s %7s %6s\n", bench->gpu->name,
           bench->size >> 20, ROUNDS, "", "ms", "GB/s", "copy", "share");
    enum dtype filled = DTYPE_COUNT;
    for (const struct job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        if (!strstr(job->program, word))
            continue;
        if ((job->dtype != filled && !fill_inputs(bench, job->dtype)) ||
            !time_job(bench, job, stream))
            return false;
        filled = job->dtype;
    }
    return !strstr("x @ y", word) || time_product(bench);
}

static bool run_bench(struct bench *bench, long mebibytes, const char *word)
{
    struct gpu_executor *gpu = bench->gpu;
    bench->size = (size_t)size_clamp(mebibytes, 1, size_max(gpu->memory / DEVICE_SHARE >> 20, 1))
                  << 20;
    bool ran = true;
    for (int i = 0; ran && i <= INPUTS; i++)
        ran = (bench->buffers[i] = pool_take(&gpu->pool, POOL_DEVICE, bench->size, bench->err));
    driver_stream stream = NULL;
    ran = ran && device_open_stream(&gpu->device, &stream, bench->err) &&
          time_jobs(bench, word, stream);
    device_close_stream(&gpu->device, stream);
    for (int i = 0; i <= INPUTS; i++)
        pool_give(&gpu->pool, bench->buffers[i]);
    return ran;
}

int main(int argc, char **argv)
{
    struct budget budget = {.limit = SIZE_MAX};
    struct arena arena = {.budget = &budget};
    struct error err = {0};
    struct bench bench = {
        {.begin = begin_stage, .end = end_stage}, {place_plan}, .budget = &budget, .err = &err};
    bool ran = (bench.gpu = gpu_executor_open(&arena, 0, &err)) &&
               run_bench(&bench, argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_MEBIBYTES,
                         argc > 2 ? argv[2] : "");
    if (!ran)
        fprintf(stderr, "gpu-bandwidth: %s\n", err.message);
    arena_release(&arena);
    return !ran;
}
