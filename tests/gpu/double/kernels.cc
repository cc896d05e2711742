/* The table of tensq's kernels, which the double runs in place of the fatbin's. */
#include "bytecode/launch.h"
#include "device.h"
#include "gpu/numeric_launch.h"

#define DECLARE_KERNEL(name, type) extern "C" void name(struct type);
EACH_GPU_KERNEL(DECLARE_KERNEL)

template <class T, void (*entry)(T)> static void run(const void *parameter)
{
    entry(*static_cast<const T *>(parameter));
}

#define KERNEL_ROW(name, type) \
    {#name, run<struct type, name>, sizeof(struct type), BLOCK_THREADS_MAX},
const struct kernel device_kernels[] = {EACH_GPU_KERNEL(KERNEL_ROW){}};
