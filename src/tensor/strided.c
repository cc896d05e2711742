/* The last axis is a loop or one copy, and the others count like digits. */
#include "tensor/strided.h"

#include <string.h>

/* Strides count elements. With a constant size each copy is one instruction. */
static inline void copy_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             int64_t size, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride * size, from + i * from_stride * size, (size_t)size);
}

static void copy_line(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                      int64_t size, int64_t count)
{
    if (to_stride == 1 && from_stride == 1)
        memcpy(to, from, (size_t)(count * size));
    else if (to_stride == 1 && from_stride == 0 && size == 1)
        memset(to, *from, (size_t)count);
    else if (size == sizeof(float))
        copy_each(to, to_stride, from, from_stride, sizeof(float), count);
    else if (size == sizeof(double))
        copy_each(to, to_stride, from, from_stride, sizeof(double), count);
    else
        copy_each(to, to_stride, from, from_stride, size, count);
}

void strided_fill(void *to, const void *element, size_t size, int64_t count)
{
    copy_line(to, 1, element, 0, (int64_t)size, count);
}

void strided_copy(const struct shape *shape, size_t size, void *to, const struct access *to_access,
                  const void *from, const struct access *from_access)
{
    int last = shape->rank - 1;
    while (last > 0 && shape->extent[last] == 1)
        last--;
    int64_t index[RANK_MAX], to_place = to_access->offset, from_place = from_access->offset;
    for (int axis = 0; axis < last; axis++)
        index[axis] = 0;
    for (;;) {
        copy_line((char *)to + to_place * (int64_t)size, last < 0 ? 1 : to_access->stride[last],
                  (const char *)from + from_place * (int64_t)size,
                  last < 0 ? 1 : from_access->stride[last], (int64_t)size,
                  last < 0 ? 1 : shape->extent[last]);
        int axis = last - 1;
        for (; axis >= 0 && ++index[axis] == shape->extent[axis]; index[axis--] = 0) {
            to_place -= (shape->extent[axis] - 1) * to_access->stride[axis];
            from_place -= (shape->extent[axis] - 1) * from_access->stride[axis];
        }
        if (axis < 0)
            return;
        to_place += to_access->stride[axis];
        from_place += from_access->stride[axis];
    }
}
