/* gpu-probe: asks whichever libcuda.so.1 is loaded about the behaviour that the driver double
 * assumes, on device 0. It prints a line for each check, and exits with 1 if any differs, or with 2
 * if it cannot start. Everything here must be harmless on a real GPU: no stale handle is used, and
 * the only kernel that runs has no steps. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bytecode/launch.h"
#include "double/calls.h"
#include "gpu/image.h"

enum { STATUS_DIFFERS = 1, STATUS_CANNOT_START = 2 };
enum { BUFFER_SIZE = 1000, NO_SUCH_RESULT = 12345, NAME_SIZE = 256 };

static struct driver driver;
static unsigned differences;

static void expect(const char *what, long long expected, long long seen)
{
    printf("%-7s %-56s expected %lld, seen %lld\n", seen == expected ? "ok" : "DIFFERS", what,
           expected, seen);
    fflush(stdout);
    differences += seen != expected;
}

/* For a call without which the later checks would be unsafe. */
static void require(const char *what, driver_result seen)
{
    expect(what, DRIVER_SUCCESS, seen);
    if (seen != DRIVER_SUCCESS)
        exit(STATUS_DIFFERS);
}

static void probe_before_initialising(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    void *symbol = library ? dlsym(library, "cuDeviceGetCount") : NULL;
    if (!symbol)
        return;
    int count;
    expect("a call before cuInit", FAILURE_NOT_INITIALIZED,
           ((driver_result(*)(int *))symbol)(&count));
}

static void probe_error_text(driver_result result, const char *what, const char *expected)
{
    const char *text = NULL;
    driver.error_string(result, &text);
    bool same = text && strcmp(text, expected) == 0;
    expect(what, true, same);
    if (!same)
        printf("        the driver says: %s\n", text ? text : "nothing");
}

#define PROBE_ERROR_TEXT(name, number, text) probe_error_text(number, "the text of " #name, text);

static int probe_devices(void)
{
    int count = 0, device = 0, value = 0;
    char name[NAME_SIZE];
    const char *text = "";
    EACH_FAILURE(PROBE_ERROR_TEXT)
    expect("the text of an unknown result", FAILURE_INVALID_VALUE,
           driver.error_string(NO_SUCH_RESULT, &text));
    expect("  is null", true, text == NULL);
    require("counting devices", driver.device_count(&count));
    expect("the device after the last", FAILURE_INVALID_DEVICE, driver.device(&device, count));
    expect("device -1", FAILURE_INVALID_DEVICE, driver.device(&device, -1));
    require("device 0", driver.device(&device, 0));
    require("its name, without a context", driver.device_name(name, sizeof name, device));
    printf("        %s\n", name);
    expect("an attribute, without a context", DRIVER_SUCCESS,
           driver.attribute(&value, DRIVER_ATTRIBUTE_MULTIPROCESSORS, device));
    return device;
}

static void *probe_new_thread(void *context)
{
    device_address address;
    expect("allocating in a thread that has no context", FAILURE_INVALID_CONTEXT,
           driver.allocate(&address, 1));
    require("entering the context in that thread", driver.enter_context(context));
    require("allocating there", driver.allocate(&address, 1));
    expect("freeing there", DRIVER_SUCCESS, driver.free(address));
    return NULL;
}

static void probe_allocation(int device)
{
    device_address first, second;
    size_t total = 0, left = 0, usable = 0;
    require("the size of memory", driver.total_memory(&total, device));
    require("the memory left", driver.memory_left(&left, &usable));
    expect("  is some, and no more than all", true, left > 0 && left <= usable && usable <= total);
    expect("allocating 0 bytes", FAILURE_INVALID_VALUE, driver.allocate(&first, 0));
    expect("allocating twice the memory", FAILURE_OUT_OF_MEMORY,
           driver.allocate(&first, 2 * total));
    require("allocating 1 byte after that", driver.allocate(&first, 1));
    require("allocating 3 more", driver.allocate(&second, 3));
    expect("  their misalignment", 0, (long long)((first | second) % ALLOCATION_ALIGNMENT));
    expect("freeing from the middle", FAILURE_INVALID_VALUE, driver.free(second + 1));
    expect("freeing", DRIVER_SUCCESS, driver.free(first) | driver.free(second));
    expect("freeing twice", FAILURE_INVALID_VALUE, driver.free(first));
}

/* Two uploads to one place, each followed by a download, with one wait at the end. */
static void probe_copies(driver_stream stream)
{
    enum { FIRST_IN, SECOND_IN, FIRST_OUT, SECOND_OUT, SPARE, BUFFERS };
    unsigned char(*host)[BUFFER_SIZE];
    device_address address;
    require("allocating pinned memory",
            driver.allocate_pinned((void **)&host, BUFFERS * sizeof *host, 0));
    expect("  its misalignment", 0, (long long)((uintptr_t)host % ALLOCATION_ALIGNMENT));
    require("allocating for copies", driver.allocate(&address, BUFFER_SIZE));
    for (int buffer = 0; buffer < BUFFERS; buffer++)
        memset(host[buffer], buffer, BUFFER_SIZE);
    driver_result queued = DRIVER_SUCCESS;
    for (int i = 0; i < 2; i++) {
        queued |= driver.upload(address, host[FIRST_IN + i], BUFFER_SIZE, stream);
        queued |= driver.download(host[FIRST_OUT + i], address, BUFFER_SIZE, stream);
    }
    expect("queueing copies", DRIVER_SUCCESS, queued);
    require("waiting for them", driver.wait(stream));
    expect("  they ran in order", true,
           memcmp(host[FIRST_IN], host[FIRST_OUT], 2 * sizeof *host) == 0);
    expect("copying 0 bytes", DRIVER_SUCCESS, driver.upload(address, host, 0, stream));
    expect("copying from past the end of an allocation", FAILURE_INVALID_VALUE,
           driver.download(host, address, BUFFER_SIZE + 1, stream));
    require("waiting after a refused copy", driver.wait(stream));
    expect("freeing both", DRIVER_SUCCESS, driver.free(address) | driver.free_pinned(host));
}

static driver_result launch_idle(driver_function function, unsigned blocks, unsigned threads,
                                 unsigned shared_bytes, driver_stream stream)
{
    struct launch idle = {.tiles_across = 1};
    return driver.launch(function, blocks, 1, 1, threads, 1, 1, shared_bytes, stream,
                         (void *[]){&idle}, NULL);
}

static void probe_launches(driver_module module, driver_stream stream)
{
    static const struct {
        const char *what;
        driver_result expected;
        unsigned blocks, threads, shared_bytes;
    } launches[] = {
        {"  a grid of 0 blocks", FAILURE_INVALID_VALUE, 0, 1, 0},
        {"  a grid of 2^31 blocks", FAILURE_INVALID_VALUE, 1U << 31, 1, 0},
        {"  a block of 0 threads", FAILURE_INVALID_VALUE, 1, 0, 0},
        {"  a block beyond the launch bound", FAILURE_INVALID_VALUE, 1, BLOCK_THREADS_MAX + 1, 0},
        {"  a block beyond any bound", FAILURE_INVALID_VALUE, 1, MAX_BLOCK_THREADS + 1, 0},
        {"  a byte too much shared memory", FAILURE_INVALID_VALUE, 1, 1, MAX_SHARED_BYTES + 1},
        {"  the largest block", DRIVER_SUCCESS, 1, BLOCK_THREADS_MAX, MAX_SHARED_BYTES},
        {"  a grid of 2^16 + 1 blocks", DRIVER_SUCCESS, (1 << 16) + 1, 1, 0},
    };
    driver_function function;
    require("launching the interpreter", driver.function(&function, module, "tensq_interpret"));
    for (size_t i = 0; i < sizeof launches / sizeof *launches; i++)
        expect(launches[i].what, launches[i].expected,
               launch_idle(function, launches[i].blocks, launches[i].threads,
                           launches[i].shared_bytes, stream));
    require("  waiting after refused launches", driver.wait(stream));
}

#define FIND_KERNEL(name, type) require(#name, driver.function(&function, module, #name));

static void probe_module(driver_stream stream)
{
    /* The zeros after the text end it for a driver that takes it for PTX. */
    static const _Alignas(16) char junk[4096] = "neither a fatbin nor anything else";
    driver_module module;
    driver_function function;
    expect("loading a bad image", FAILURE_INVALID_IMAGE, driver.load_module(&module, junk));
    require("loading the fatbin", driver.load_module(&module, gpu_image));
    expect("an unknown kernel", FAILURE_NOT_FOUND, driver.function(&function, module, "unknown"));
    EACH_GPU_KERNEL(FIND_KERNEL)
    probe_launches(module, stream);
    expect("unloading the fatbin", DRIVER_SUCCESS, driver.unload_module(module));
}

static void probe_context(int device)
{
    driver_context context, again;
    driver_stream stream;
    device_address address;
    pthread_t thread;
    require("retaining the context", driver.retain_context(&context, device));
    expect("allocating before entering it", FAILURE_INVALID_CONTEXT, driver.allocate(&address, 1));
    require("retaining it again", driver.retain_context(&again, device));
    expect("  gives the same one", true, again == context);
    require("releasing it once", driver.release_context(device));
    require("entering it", driver.enter_context(context));
    require("starting a thread", pthread_create(&thread, NULL, probe_new_thread, context));
    pthread_join(thread, NULL);

    probe_allocation(device);
    require("creating a stream", driver.create_stream(&stream, DRIVER_STREAM_NON_BLOCKING));
    probe_copies(stream);
    probe_module(stream);
    expect("destroying the stream", DRIVER_SUCCESS, driver.destroy_stream(stream));

    require("releasing the context", driver.release_context(device));
    expect("allocating after that", FAILURE_CONTEXT_IS_DESTROYED, driver.allocate(&address, 1));
}

int main(void)
{
    struct error err = {0};
    probe_before_initialising();
    if (!driver_open(&driver, &err)) {
        fprintf(stderr, "gpu-probe: %s\n", err.message);
        return STATUS_CANNOT_START;
    }
    probe_context(probe_devices());
    printf("%u checks differ\n", differences);
    return differences ? STATUS_DIFFERS : EXIT_SUCCESS;
}
