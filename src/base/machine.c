/* Reading Linux's limits. What cannot be read is taken as no limit. */
#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/sizes.h"
#include "base/threads.h"

enum { TEXT_SIZE = 4096, KIBIBYTE = 1024 };

static void read_text(const char *path, char text[TEXT_SIZE])
{
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, TEXT_SIZE - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

/* The positive number that is word `index` of a file in a folder, or INT64_MAX. */
static int64_t read_number(const char *folder, const char *name, int index)
{
    char path[2 * PATH_MAX], text[TEXT_SIZE], *at = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_text(path, text);
    long long number = 0;
    for (int i = 0; i <= index; i++)
        number = strtoll(at, &at, 10);
    return number > 0 ? number : INT64_MAX;
}

static int64_t whole_cpus(int64_t quota, int64_t period)
{
    return quota == INT64_MAX ? quota : size_divide_up(quota, period);
}

static int64_t cpu_limit(const char *folder, bool unified)
{
    if (unified)
        return whole_cpus(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
    return whole_cpus(read_number(folder, "cpu.cfs_quota_us", 0),
                      read_number(folder, "cpu.cfs_period_us", 0));
}

static int64_t memory_limit(const char *folder, bool unified)
{
    return read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

/* Whole names only, or "cpu" would be found in "cpuset". */
static bool lists_controller(const char *list, const char *name)
{
    size_t length = strcspn(list, ",");
    return (length == strlen(name) && strncmp(list, name, length) == 0) ||
           (list[length] && lists_controller(list + length + 1, name));
}

/* The least limit in this process's cgroup and those above it. A line of /proc/self/cgroup is
 * "0::PATH" for version 2, and "N:CONTROLLERS:PATH" for version 1. */
static int64_t cgroup_limit(const char *controller, int64_t (*limit)(const char *, bool))
{
    static const char root[] = "/sys/fs/cgroup";
    char text[TEXT_SIZE], folder[PATH_MAX + TEXT_SIZE], *rest = text;
    read_text("/proc/self/cgroup", text);
    int64_t least = INT64_MAX;
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !lists_controller(controllers, controller)))
            continue;
        int top =
            snprintf(folder, sizeof folder, "%s%s%s", root, *controllers ? "/" : "", controllers);
        stpcpy(folder + top, strcmp(line, "/") == 0 ? "" : line);
        for (; strlen(folder) >= (size_t)top; *strrchr(folder, '/') = '\0')
            least = size_min(least, limit(folder, !*controllers));
    }
    return least;
}

int machine_threads(void)
{
    cpu_set_t cpus;
    int64_t allowed =
        sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : THREADS_MAX;
    return (int)size_clamp(size_min(allowed, cgroup_limit("cpu", cpu_limit)), 1, THREADS_MAX);
}

static int64_t resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < INT64_MAX ? (int64_t)limit.rlim_cur
                                                                          : INT64_MAX;
}

size_t machine_memory(void)
{
    static const char label[] = "MemAvailable:";
    char text[TEXT_SIZE];
    read_text("/proc/meminfo", text);
    const char *line = strstr(text, label);
    int64_t least = line ? strtoll(line + strlen(label), NULL, 10) * KIBIBYTE : INT64_MAX;
    least = size_min(least, cgroup_limit("memory", memory_limit));
    return (size_t)size_min(least,
                            size_min(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
}
