/* gpu-planted NAME [broken]
 *
 * Uploads some words, has a kernel reverse them, and prints "right", "wrong", or the first call
 * that failed. NAME is a kernel of kernels.cu or one of the host's mistakes below, and its fault is
 * committed only if the second argument is given. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../allocation.h"
#include "../device.h"
#include "job.h"

enum { BYTES = WORD_COUNT * sizeof(unsigned), HOST_THREADS = 4, ROUNDS = 20 };

static const char *name;
static bool broken;
static driver_context context;
static driver_function function;

/* Nothing is given back after a failure, so the search for leaks is skipped. */
static void check(driver_result result, const char *call)
{
    if (result == DRIVER_SUCCESS)
        return;
    printf("%.*s %u\n", (int)strcspn(call, "("), call, result);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

#define CHECK(call) check(call, #call)

static bool is_case(const char *mistake)
{
    return strcmp(name, mistake) == 0;
}

static bool commits(const char *mistake)
{
    return broken && is_case(mistake);
}

struct lane {
    driver_stream stream, other_stream;
    unsigned *input, *output;
    device_address staged, device_input, device_output;
};

static void open_lane(struct lane *lane)
{
    if (!commits("thread_without_context"))
        CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&lane->stream, DRIVER_STREAM_NON_BLOCKING));
    CHECK(cuStreamCreate(&lane->other_stream, DRIVER_STREAM_NON_BLOCKING));
    CHECK(cuMemHostAlloc((void **)&lane->input, BYTES, 0));
    CHECK(cuMemHostAlloc((void **)&lane->output, BYTES, 0));
    CHECK(cuMemAlloc_v2(&lane->staged, BYTES));
    CHECK(cuMemAlloc_v2(&lane->device_input, BYTES));
    CHECK(cuMemAlloc_v2(&lane->device_output, BYTES));
}

static void close_lane(const struct lane *lane)
{
    CHECK(cuMemFree_v2(lane->staged));
    if (commits("double_free"))
        CHECK(cuMemFree_v2(lane->staged));
    CHECK(cuMemFree_v2(lane->device_input));
    if (!commits("leaked_device_memory"))
        CHECK(cuMemFree_v2(lane->device_output));
    CHECK(cuMemFreeHost(lane->input));
    if (!commits("leaked_pinned_memory"))
        CHECK(cuMemFreeHost(lane->output));
    CHECK(cuStreamDestroy_v2(lane->other_stream));
    if (commits("destroyed_stream"))
        CHECK(cuStreamSynchronize(lane->other_stream));
    if (!commits("leaked_stream"))
        CHECK(cuStreamDestroy_v2(lane->stream));
}

static void upload(const struct lane *lane, unsigned first)
{
    static const unsigned pageable[WORD_COUNT];
    for (unsigned i = 0; i < WORD_COUNT; i++)
        lane->input[i] = first + i;
    if (commits("pinned_overrun"))
        lane->input[WORD_COUNT] = 0;
    const unsigned *source = commits("pageable_upload") ? pageable : lane->input;
    device_address target = lane->staged + commits("copy_overrun");
    CHECK(cuMemcpyHtoDAsync_v2(target, source, BYTES, lane->other_stream));
    if (commits("buffer_reused_early"))
        lane->input[0] = 0;
    if (commits("pinned_free_with_work_pending"))
        CHECK(cuMemFreeHost(lane->input));
    if (commits("stream_destroyed_with_work_pending"))
        CHECK(cuStreamDestroy_v2(lane->other_stream));
    if (!commits("missing_wait_between_streams"))
        CHECK(cuStreamSynchronize(lane->other_stream));
    CHECK(cuMemcpyDtoDAsync_v2(lane->device_input, lane->staged, BYTES, lane->stream));
}

static void launch(const struct lane *lane)
{
    struct job job = {allocation_pointer(lane->device_input),
                      allocation_pointer(lane->device_output), broken};
    if (commits("kernel_uses_freed_memory"))
        CHECK(cuMemFree_v2(lane->device_output));
    unsigned threads = BLOCK_SIZE + commits("block_beyond_launch_bounds");
    CHECK(cuLaunchKernel(function, BLOCK_COUNT, 1, 1, threads, 1, 1, BLOCK_SIZE * sizeof(unsigned),
                         lane->stream, (void *[]){&job}, NULL));
    if (commits("kernel_uses_freed_memory"))
        CHECK(cuStreamSynchronize(lane->stream));
    if (commits("free_with_work_pending"))
        CHECK(cuMemFree_v2(lane->device_output));
}

static bool download_is_right(const struct lane *lane, unsigned first)
{
    CHECK(cuMemcpyDtoHAsync_v2(lane->output, lane->device_output, BYTES, lane->stream));
    if (!commits("missing_stream_wait"))
        CHECK(cuStreamSynchronize(lane->stream));
    const unsigned *result = commits("host_reads_device_pointer")
                                 ? allocation_pointer(lane->device_output)
                                 : lane->output;
    bool right = true;
    for (unsigned i = 0; i < WORD_COUNT; i++)
        right &= result[i] == first + i / BLOCK_SIZE * BLOCK_SIZE + BLOCK_SIZE - 1 - i % BLOCK_SIZE;
    CHECK(cuStreamSynchronize(lane->stream));
    CHECK(cuStreamSynchronize(lane->other_stream));
    return right;
}

static void *work(void *verdict)
{
    struct lane lane;
    open_lane(&lane);
    bool right = true;
    for (unsigned round = 1; round <= (is_case("many_threads") ? ROUNDS : 1); round++) {
        unsigned first = round * (unsigned)gettid();
        upload(&lane, first);
        launch(&lane);
        right &= download_is_right(&lane, first);
    }
    close_lane(&lane);
    *(bool *)verdict = right;
    return NULL;
}

static bool work_in_threads(unsigned count)
{
    pthread_t threads[HOST_THREADS];
    bool verdicts[HOST_THREADS] = {false}, right = true;
    for (unsigned i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, work, &verdicts[i]));
    for (unsigned i = 0; i < count; i++) {
        CHECK(pthread_join(threads[i], NULL));
        right &= verdicts[i];
    }
    return right;
}

static const char *kernel_name(void)
{
    for (const struct kernel *kernel = device_kernels; kernel->name; kernel++)
        if (is_case(kernel->name))
            return name;
    return "reverse";
}

int main(int count, char **arguments)
{
    static const _Alignas(8) uint32_t fatbin[] = {0xba55ed50};
    if (count < 2)
        return EXIT_FAILURE;
    name = arguments[1];
    broken = count > 2;

    driver_module module;
    if (!commits("missing_initialisation"))
        CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoadData(&module, fatbin));
    CHECK(cuModuleGetFunction(&function, module, kernel_name()));
    if (commits("unloaded_module"))
        CHECK(cuModuleUnload(module));
    puts(work_in_threads(is_case("many_threads") ? HOST_THREADS : 1) ? "right" : "wrong");
    if (commits("released_context"))
        CHECK(cuDevicePrimaryCtxRelease_v2(0));
    if (!commits("leaked_module"))
        CHECK(cuModuleUnload(module));
    if (!commits("leaked_context"))
        CHECK(cuDevicePrimaryCtxRelease_v2(0));
    return EXIT_SUCCESS;
}
