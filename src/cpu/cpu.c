/* Choosing the kernels for this processor. */
#include "cpu/cpu.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "cpu/batch.h"
#include "cpu/lane.h"
#include "cpu/matrix_lane.h"
#include "cpu/numeric_kernels.h"
#include "cpu/order_kernels.h"

#define EXECUTOR(isa, ISA)                                                                  \
    ((struct cpu_executor){{"cpu (" #isa ")", .open = open_lane},                           \
                           {&map_kernels_##isa, &fold_table_##isa, &quick_fold_table_##isa, \
                            &copy_kernels_##isa, &sort_kernels_##isa, &scan_table_##isa,    \
                            &numeric_kernels_##isa},                                        \
                           {.kernels = &product_kernels_##isa},                             \
                           ISA})

const char *isa_name(enum isa isa)
{
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

static bool open_lane(struct executor *executor, const struct workload *workload,
                      struct budget *budget, struct lane **lane, struct error *err)
{
    struct cpu_executor *cpu = (struct cpu_executor *)executor;
    if (workload->batches && core_factorises(workload->batches->core->kind))
        return cpu_matrix_lane_open(cpu->kernels.numerics, workload->batches, budget, lane, err);
    if (workload->batches)
        return cpu_batch_lane_open(&cpu->kernels, workload->batches, budget, lane, err);
    return workload->product
               ? cpu_product_lane_open(&cpu->kernels, &cpu->products, workload, budget, lane, err)
               : cpu_lane_open(&cpu->kernels, workload, budget, lane, err);
}

#ifdef __x86_64__
/* clang 14's __builtin_cpu_supports does not know this one. */
static bool has_f16c(void)
{
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
}
#endif

static void choose_kernels(struct cpu_executor *cpu, enum isa cap)
{
    *cpu = EXECUTOR(baseline, ISA_BASELINE);
#ifdef __x86_64__
    if (cap < ISA_AVX2 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !has_f16c())
        return;
    *cpu = EXECUTOR(avx2, ISA_AVX2);
    if (cap >= ISA_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        *cpu = EXECUTOR(avx512, ISA_AVX512);
#else
    (void)cap;
#endif
}

void cpu_executor_init(struct cpu_executor *cpu, enum isa cap)
{
    choose_kernels(cpu, cap);
    cpu->direct = cpu_direct_of(&cpu->kernels);
}
