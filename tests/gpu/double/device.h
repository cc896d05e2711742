/* What kernels compiled for the host and the double know of each other. C and C++ both read it. */
#ifndef TENSQ_DOUBLE_DEVICE_H
#define TENSQ_DOUBLE_DEVICE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WARP_SIZE = 32, SHARED_ALIGNMENT = 16 };

struct kernel {
    const char *name;
    void (*run)(const void *parameter);
    size_t parameter_size;
    unsigned max_threads; /* its launch bound */
};

/* Ends with a null name. Each library built from the double brings its own. */
extern const struct kernel device_kernels[];

struct coordinate {
    unsigned x;
};

/* Of the GPU thread that this host thread is running. */
extern __thread struct coordinate threadIdx, blockIdx, blockDim;
extern __thread unsigned char (*device_shared)[];

/* `site` is the file and line of the call. A return address would not do, for compilers both
 * merge and duplicate calls. */
void device_barrier(const char *site);

/* The value that `lane` of this warp passed. */
uint64_t device_shuffle(const char *site, unsigned mask, uint64_t value, unsigned lane);

void device_start_copy(void *shared, const void *global, size_t size);
void device_commit_copies(void);

/* Lands this thread's committed copies, but for its newest `left` batches. */
void device_await_copies(size_t left);

#ifdef __cplusplus
}
#endif

#endif
