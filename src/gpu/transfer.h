/* Queuing copies on a lane's stream, and waiting for it. */
#ifndef TENSQ_GPU_TRANSFER_H
#define TENSQ_GPU_TRANSFER_H

#include "gpu/lane.h"

bool transfer_up(struct gpu_lane *lane, device_address to, const void *from, size_t size,
                 struct error *err);
bool transfer_down(struct gpu_lane *lane, void *to, device_address from, size_t size,
                   struct error *err);
bool transfer_await(struct gpu_lane *lane, struct error *err);

/* These do nothing for an operand that has no buffer, or a load that is unchanged. A store's
 * `number` is among all the operands. */
bool transfer_load(struct gpu_lane *lane, const struct task *task, int number, enum dtype dtype,
                   struct error *err);
bool transfer_store(struct gpu_lane *lane, const struct task *task, const struct operand *store,
                    int number, enum dtype dtype, struct error *err);

#endif
