/* What the GPU_DOUBLE_* environment variables ask for. tests/gpu/README.md lists them. */
#ifndef TENSQ_DOUBLE_SETTINGS_H
#define TENSQ_DOUBLE_SETTINGS_H

#include <stddef.h>

enum { MAX_DEVICES = 8, MAX_CALL_NAME = 64 };

enum order { ORDER_FORWARD, ORDER_REVERSED, ORDER_SHUFFLED, ORDER_COUNT };

struct settings {
    enum order order;
    unsigned char poison; /* the byte that fills memory which nobody has written */
    size_t memory;
    int devices;
    char failing_name[MAX_CALL_NAME]; /* empty: calls of every name count */
    size_t failing_number;            /* from 1; 0 if no call is to fail */
    const char *log;                  /* or NULL */
};

/* Read once, as the library loads. A value that makes no sense ends the process. */
extern struct settings settings;

#endif
