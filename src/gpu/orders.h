/* Binding a lane's passes to one task: their routes, planes and tiles. */
#ifndef TENSQ_GPU_ORDERS_H
#define TENSQ_GPU_ORDERS_H

#include "gpu/lane.h"

/* Writes the lane's launches and the host side of its orders, and returns where those end. */
size_t orders_write(struct gpu_lane *lane, const struct task *task);

/* Where an element of an operand lies on the device. Operands are numbered loads first. */
device_address orders_address(const struct gpu_lane *lane, int operand, const void *element);

#endif
