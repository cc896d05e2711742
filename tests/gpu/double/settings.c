/* Reading the double's environment variables. */
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "journal.h"

#define DEFAULT_MEMORY ((size_t)2 << 30)

struct settings settings;

/* As floats the poisons are huge, hugely negative and NaN: no reduction overlooks all three. */
static const struct {
    const char *name;
    unsigned char poison;
} orders[ORDER_COUNT] = {{"forward", 0x7b}, {"reversed", 0xfb}, {"shuffled", 0xff}};

static const char *variable(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static size_t parse_count(const char *name, const char *text)
{
    static const char units[] = "KMG";
    enum { UNIT_BITS = 10 };
    char *end;
    size_t count = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (*text < '0' || *text > '9' || (*end && (!unit || end[1])))
        journal_give_up("%s: '%s' is not a number", name, text);
    return unit ? count << (UNIT_BITS * (unit - units + 1)) : count;
}

static size_t read_count(const char *name, size_t otherwise)
{
    const char *text = variable(name);
    return text ? parse_count(name, text) : otherwise;
}

static enum order read_order(void)
{
    const char *text = variable("GPU_DOUBLE_ORDER");
    for (enum order order = 0; order < ORDER_COUNT; order++)
        if (!text || strcmp(text, orders[order].name) == 0)
            return order;
    journal_give_up("GPU_DOUBLE_ORDER: '%s' is not forward, reversed or shuffled", text);
}

static void read_failure(void)
{
    const char *text = variable("GPU_DOUBLE_FAIL");
    if (!text)
        return;
    const char *colon = strchr(text, ':');
    settings.failing_number = parse_count("GPU_DOUBLE_FAIL", colon ? colon + 1 : text);
    if (!colon)
        return;
    snprintf(settings.failing_name, MAX_CALL_NAME, "%.*s", (int)(colon - text), text);
    if (!journal_knows(settings.failing_name))
        journal_give_up("GPU_DOUBLE_FAIL: there is no call named '%s'", settings.failing_name);
}

__attribute__((constructor)) static void read_settings(void)
{
    settings.order = read_order();
    settings.poison = orders[settings.order].poison;
    settings.memory = read_count("GPU_DOUBLE_MEMORY", DEFAULT_MEMORY);
    size_t devices = read_count("GPU_DOUBLE_DEVICES", 1);
    if (devices > MAX_DEVICES)
        journal_give_up("GPU_DOUBLE_DEVICES: at most %d", MAX_DEVICES);
    settings.devices = (int)devices;
    settings.log = variable("GPU_DOUBLE_LOG");
    read_failure();
}
