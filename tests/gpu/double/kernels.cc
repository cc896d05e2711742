/* The table of tensq's kernels, which the double runs in place of the fatbin's. */
#include "bytecode/launch.h"
#include "device.h"

#define DECLARE_KERNEL(name) extern "C" void name(struct launch);
EACH_GPU_KERNEL(DECLARE_KERNEL)

template <void (*entry)(struct launch)> static void run(const void *parameter)
{
    entry(*static_cast<const struct launch *>(parameter));
}

#define KERNEL_ROW(name) {#name, run<name>, sizeof(struct launch), BLOCK_THREADS_MAX},
const struct kernel device_kernels[] = {EACH_GPU_KERNEL(KERNEL_ROW){}};
