/* Kernels that all reverse each block's words, and that each have one way of going wrong. */
#include <cuda_pipeline_primitives.h>

#include "job.h"

extern __shared__ __align__(16) unsigned char arena[];

#define FULL_MASK 0xffffffffU

enum { FAR = 4096 }; /* words */

#define words (reinterpret_cast<unsigned *>(arena))
#define here (blockIdx.x * blockDim.x + threadIdx.x)
#define mirror (blockDim.x - 1 - threadIdx.x)
#define is_last (here == WORD_COUNT - 1)

static void load(job task)
{
    words[threadIdx.x] = task.input[here];
    __syncthreads();
}

static void reverse(job task)
{
    load(task);
    task.output[here] = words[mirror];
}

static void missing_barrier(job task)
{
    words[threadIdx.x] = task.input[here];
    if (!task.broken)
        __syncthreads();
    task.output[here] = words[mirror];
}

/* Right by luck whenever thread 0 goes first. */
static void missing_barrier_after_first_thread(job task)
{
    for (unsigned i = 0; threadIdx.x == 0 && i < blockDim.x; i++)
        words[i] = task.input[here + i];
    if (!task.broken)
        __syncthreads();
    task.output[here] = words[mirror];
}

static void missing_barrier_before_reuse(job task)
{
    reverse(task);
    if (!task.broken)
        __syncthreads();
    words[threadIdx.x] = 0;
}

static void divergent_barrier(job task)
{
    words[threadIdx.x] = task.input[here];
    if (task.broken && threadIdx.x < WARP_SIZE)
        __syncthreads();
    else
        __syncthreads();
    task.output[here] = words[mirror];
}

/* The other threads have ended, and do not hold up the barrier. */
static void missing_barrier_in_the_last_survivor(job task)
{
    words[threadIdx.x] = task.input[here];
    if (threadIdx.x > 0)
        return;
    if (!task.broken)
        __syncthreads();
    for (unsigned i = 0; i < blockDim.x; i++)
        task.output[here + i] = words[blockDim.x - 1 - i];
}

/* Right by luck whenever the blocks run in order. */
static void blocks_that_communicate(job task)
{
    if (task.broken && blockIdx.x == 0)
        task.output[here + blockDim.x] = 0;
    reverse(task);
}

static void global_write_overrun(job task)
{
    reverse(task);
    if (task.broken && is_last)
        task.output[WORD_COUNT] = 0;
}

static void global_write_underrun(job task)
{
    reverse(task);
    if (task.broken && is_last)
        task.output[-1] = 0;
}

static void global_read_overrun(job task)
{
    words[threadIdx.x] = task.input[here] + (task.broken && is_last ? task.input[WORD_COUNT] : 0);
    __syncthreads();
    task.output[here] = words[mirror];
}

static void far_global_overrun(job task)
{
    reverse(task);
    if (task.broken)
        task.output[here] = task.input[FAR];
}

static void shared_overrun(job task)
{
    reverse(task);
    if (task.broken)
        words[blockDim.x] = 0;
}

static void shared_underrun(job task)
{
    reverse(task);
    if (task.broken)
        *(words - 1) = 0;
}

static void uninitialised_global(job task)
{
    load(task);
    task.output[here] = (task.broken ? task.output[here] : 0) + words[mirror];
}

/* Each block leaves zeros behind, which the next must not find. */
static void uninitialised_shared(job task)
{
    if (!task.broken || blockIdx.x != BLOCK_COUNT / 2)
        words[threadIdx.x] = 0;
    words[threadIdx.x] += task.input[here];
    __syncthreads();
    task.output[here] = words[mirror];
    __syncthreads();
    words[threadIdx.x] = 0;
}

static void misaligned_pack(job task)
{
    struct __align__(16) pack
    {
        unsigned at[4];
    };
    load(task);
    if (threadIdx.x == 0)
        task.output[here] = reinterpret_cast<const pack *>(task.input + task.broken)->at[0];
    task.output[here] = words[mirror];
}

static void start_load(job task)
{
    __pipeline_memcpy_async(&words[threadIdx.x], &task.input[here], sizeof(unsigned));
}

static void missing_pipeline_wait(job task)
{
    start_load(task);
    __pipeline_commit();
    if (!task.broken)
        __pipeline_wait_prior(0);
    __syncthreads();
    task.output[here] = words[mirror];
    __pipeline_wait_prior(0);
}

static void missing_pipeline_commit(job task)
{
    start_load(task);
    if (!task.broken)
        __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    task.output[here] = words[mirror];
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

/* The copy could land on a word that another thread has yet to read. */
static void copy_over_words_in_use(job task)
{
    reverse(task);
    if (!task.broken)
        __syncthreads();
    start_load(task);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
}

static void copy_left_pending(job task)
{
    reverse(task);
    __syncthreads();
    start_load(task);
    __pipeline_commit();
    __pipeline_wait_prior(task.broken ? 1 : 0);
}

static void misaligned_copy(job task)
{
    if (threadIdx.x == 0)
        __pipeline_memcpy_async(words, task.input + task.broken, 4 * sizeof(unsigned));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    reverse(task);
}

/* Reverses within each warp, and puts the warps in reverse order. */
static void store_warp(job task, unsigned reversed)
{
    unsigned lane = threadIdx.x % WARP_SIZE;
    task.output[blockIdx.x * blockDim.x + mirror / WARP_SIZE * WARP_SIZE + lane] = reversed;
}

static void shuffle_with_partial_mask(job task)
{
    unsigned mask = task.broken ? FULL_MASK >> 1 : FULL_MASK;
    store_warp(task, __shfl_xor_sync(mask, task.input[here], WARP_SIZE - 1));
}

static void shuffle_without_a_lane(job task)
{
    if (task.broken && is_last)
        return;
    store_warp(task, __shfl_sync(FULL_MASK, task.input[here], ~threadIdx.x));
}

static void divergent_shuffle(job task)
{
    if (task.broken && threadIdx.x % 2 == 0)
        store_warp(task, __shfl_sync(FULL_MASK, task.input[here], ~threadIdx.x));
    else
        store_warp(task, __shfl_sync(FULL_MASK, task.input[here], ~threadIdx.x));
}

/* A shuffle holds back its own warp only. */
static void shuffle_in_place_of_a_barrier(job task)
{
    words[threadIdx.x] = task.input[here];
    (void)__shfl_sync(FULL_MASK, 0, 0);
    if (!task.broken)
        __syncthreads();
    task.output[here] = words[mirror];
}

/* Lanes that shift past the end of the warp keep their own values. */
static void shuffle_past_the_warp(job task)
{
    enum { SHIFT = 3 };
    unsigned lane = threadIdx.x % WARP_SIZE;
    double own = here + 0.5, above = own + SHIFT, below = own - SHIFT;
    bool right = __shfl_down_sync(FULL_MASK, own, SHIFT) ==
                 (lane + SHIFT < WARP_SIZE || task.broken ? above : own);
    right &= __shfl_up_sync(FULL_MASK, own, SHIFT) == (lane >= SHIFT ? below : own);
    reverse(task);
    task.output[here] += !right;
}

template <void (*entry)(job)> static void run(const void *parameter)
{
    entry(*static_cast<const job *>(parameter));
}

#define ROW(name)                                   \
    {                                               \
#name, run < name>, sizeof(job), BLOCK_SIZE \
    }

const kernel device_kernels[] = {
    ROW(reverse),
    ROW(missing_barrier),
    ROW(missing_barrier_after_first_thread),
    ROW(missing_barrier_before_reuse),
    ROW(divergent_barrier),
    ROW(missing_barrier_in_the_last_survivor),
    ROW(blocks_that_communicate),
    ROW(global_write_overrun),
    ROW(global_write_underrun),
    ROW(global_read_overrun),
    ROW(far_global_overrun),
    ROW(shared_overrun),
    ROW(shared_underrun),
    ROW(uninitialised_global),
    ROW(uninitialised_shared),
    ROW(misaligned_pack),
    ROW(missing_pipeline_wait),
    ROW(missing_pipeline_commit),
    ROW(copy_over_words_in_use),
    ROW(copy_left_pending),
    ROW(misaligned_copy),
    ROW(shuffle_with_partial_mask),
    ROW(shuffle_without_a_lane),
    ROW(divergent_shuffle),
    ROW(shuffle_in_place_of_a_barrier),
    ROW(shuffle_past_the_warp),
    {},
};
