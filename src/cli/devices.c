/* Listing the CPU and the GPUs, as text or JSON Lines. */
#include "cli/devices.h"

#include "cli/object.h"
#include "cli/report.h"
#include "gpu/device.h"

enum { GIBIBYTE = 1 << 30, VERSION_MAJOR = 1000, VERSION_MINOR = 10 };

static bool print_cpu(const struct options *options, struct error *err)
{
    struct cpu_executor cpu;
    cpu_executor_init(&cpu, options->isa);
    if (!options->json) {
        printf("%s, %d thread%s\n", cpu.executor.name, options->threads,
               options->threads == 1 ? "" : "s");
        return true;
    }
    cJSON *object = cJSON_CreateObject();
    return object_print_line(object,
                             cJSON_AddStringToObject(object, "device", "cpu") &&
                                 cJSON_AddStringToObject(object, "name", isa_name(cpu.isa)) &&
                                 cJSON_AddNumberToObject(object, "threads", options->threads),
                             err);
}

static bool print_gpu(int ordinal, const struct device_facts *facts, bool json, struct error *err)
{
    char device[sizeof "gpu:-2147483648"], capability[sizeof "-2147483648.-2147483648"];
    char driver[sizeof capability];
    snprintf(device, sizeof device, "gpu:%d", ordinal);
    snprintf(capability, sizeof capability, "%d.%d", facts->major, facts->minor);
    snprintf(driver, sizeof driver, "%d.%d", facts->driver_version / VERSION_MAJOR,
             facts->driver_version % VERSION_MAJOR / VERSION_MINOR);
    if (!json) {
        printf("%s (%s), %.1f GiB, compute capability %s, %d multiprocessors, CUDA %s\n", device,
               facts->name, (double)facts->memory / GIBIBYTE, capability, facts->multiprocessors,
               driver);
        return true;
    }
    cJSON *object = cJSON_CreateObject();
    return object_print_line(
        object,
        cJSON_AddStringToObject(object, "device", device) &&
            cJSON_AddStringToObject(object, "name", facts->name) &&
            cJSON_AddNumberToObject(object, "memory_bytes", (double)facts->memory) &&
            cJSON_AddStringToObject(object, "capability", capability) &&
            cJSON_AddNumberToObject(object, "multiprocessors", facts->multiprocessors) &&
            cJSON_AddStringToObject(object, "driver", driver),
        err);
}

bool devices_print(const struct options *options, struct error *err)
{
    if (options->word_count > 1)
        return error_set(err, "devices takes no argument, and '%s' is given", options->words[1]);
    if (!print_cpu(options, err))
        return false;
    struct driver driver;
    struct error reason = {0};
    int count;
    if (!device_count(&driver, &count, &reason)) {
        fflush(stdout);
        fputs("tensq: ", stderr);
        report_text(stderr, reason.message);
        fputc('\n', stderr);
        return true;
    }
    for (int i = 0; i < count; i++) {
        struct device_facts facts;
        if (!device_describe(&driver, i, &facts, err) || !print_gpu(i, &facts, options->json, err))
            return false;
    }
    return true;
}
