/* An operand travels as one span of its buffer. */
#include "gpu/transfer.h"

#include "gpu/orders.h"

static const struct driver *driver_of(const struct gpu_lane *lane)
{
    return &lane->pool->device->driver;
}

bool transfer_up(struct gpu_lane *lane, device_address to, const void *from, size_t size,
                 struct error *err)
{
    return driver_check(driver_of(lane), driver_of(lane)->upload(to, from, size, lane->stream),
                        "receive data", err);
}

bool transfer_down(struct gpu_lane *lane, void *to, device_address from, size_t size,
                   struct error *err)
{
    return driver_check(driver_of(lane), driver_of(lane)->download(to, from, size, lane->stream),
                        "return data", err);
}

bool transfer_await(struct gpu_lane *lane, struct error *err)
{
    return driver_check(driver_of(lane), driver_of(lane)->wait(lane->stream), "finish its work",
                        err);
}

/* The bytes from an operand's lowest element in the box to the end of its highest. */
struct byte_span {
    char *start;
    size_t size;
};

static struct byte_span span_of(const struct operand *operand, const struct box *box,
                                enum dtype dtype)
{
    int64_t low = 0, high = 0, size = (int64_t)dtype_size(dtype);
    for (int axis = 0; axis < box->rank; axis++)
        *(operand->stride[axis] < 0 ? &low : &high) +=
            (box->extent[axis] - 1) * operand->stride[axis];
    return (struct byte_span){(char *)operand->data + low * size,
                              (size_t)((high - low + 1) * size)};
}

bool transfer_load(struct gpu_lane *lane, const struct task *task, int number, enum dtype dtype,
                   struct error *err)
{
    if (!lane->buffers[number].host || task->loads[number].unchanged)
        return true;
    struct byte_span span = span_of(&task->loads[number], &task->box, dtype);
    return transfer_up(lane, orders_address(lane, number, span.start), span.start, span.size, err);
}

bool transfer_store(struct gpu_lane *lane, const struct task *task, const struct operand *store,
                    int number, enum dtype dtype, struct error *err)
{
    if (!lane->buffers[number].host)
        return true;
    struct byte_span span = span_of(store, &task->box, dtype);
    return transfer_down(lane, span.start, orders_address(lane, number, span.start), span.size,
                         err);
}
