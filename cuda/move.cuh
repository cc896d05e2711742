/* The steps that move elements: between device memory and the arena, and within the arena. */
#ifndef TENSQ_CUDA_MOVE_CUH
#define TENSQ_CUDA_MOVE_CUH

#include <cuda_pipeline_primitives.h>

#include "tile.cuh"

enum direction { INWARD, OUTWARD, COUNTING };

INLINE int64_t offset_along(unsigned index, const route_axis *axes, unsigned count, int64_t stride)
{
    int64_t offset = 0;
#pragma unroll 1
    for (unsigned i = 0; i < count; i++) {
        unsigned outer = index / axes[i].extent;
        offset += (index - outer * axes[i].extent) * axes[i].stride;
        index = outer;
    }
    return offset + index * stride;
}

INLINE uint64_t address_of(const route &way, const route_axis *axes, unsigned row, unsigned column)
{
    axes += way.first_axis;
    return way.address + (uint64_t)offset_along(row, axes, way.row_axes, way.row_stride) +
           (uint64_t)offset_along(column, axes + way.row_axes, way.column_axes, way.column_stride);
}

/* Inward copies land later, so that all of a tile's loads wait for memory together. */
template <direction DIRECTION, class T> INLINE void move_one(T *inside, uint64_t address)
{
    T *outside = reinterpret_cast<T *>(address);
    if constexpr (DIRECTION == COUNTING)
        *inside = address;
    else if constexpr (DIRECTION == OUTWARD)
        *outside = *inside;
    else if constexpr (sizeof(T) >= sizeof(uint32_t))
        __pipeline_memcpy_async(inside, outside, sizeof(T));
    else
        *inside = *outside;
}

template <direction DIRECTION> INLINE void move_run(unsigned value, uint64_t address, unsigned size)
{
    unsigned packs = size / PACK_SIZE, done = packs * PACK_SIZE;
#pragma unroll 4
    FOR_EACH_ITEM (i, packs)
        move_one<DIRECTION>(value_at<full_pack>(value) + i, address + i * PACK_SIZE);
    if (done + threadIdx.x < size)
        move_one<DIRECTION>(value_at<uint8_t>(value + done + threadIdx.x),
                            address + done + threadIdx.x);
}

/* Moves units of type T, each of which holds `spanned` columns. */
template <direction DIRECTION, class T>
ROUTINE void move_units(unsigned value, const route *path, const route_axis *axes, tile part,
                        unsigned spanned)
{
    const route way = *path;
    unsigned width = part.width / spanned, count = part.height * width;
    divisor line = divisor_of(way.crossed ? part.height : width);
    auto move_all = [&](auto locate) {
#pragma unroll 2
        FOR_EACH_ITEM (i, count) {
            unsigned slow = divide(i, line), fast = i - slow * line.value;
            unsigned row = way.crossed ? fast : slow, column = way.crossed ? slow : fast;
            move_one<DIRECTION>(value_at<T>(value) + row * width + column,
                                locate(part.row + row, part.column + column * spanned));
        }
    };
    if (way.row_axes + way.column_axes == 0)
        move_all([&](unsigned row, unsigned column) {
            return way.address + (uint64_t)(row * way.row_stride + column * way.column_stride);
        });
    else
        move_all([&](unsigned row, unsigned column) { return address_of(way, axes, row, column); });
}

template <direction DIRECTION>
INLINE void move_tile(unsigned value, unsigned size, const route *path, const route_axis *axes,
                      tile part)
{
    const route way = *path;
    unsigned row_size = part.width * size;
    if (way.column_axes == 0 && way.column_stride == size &&
        (part.height == 1 || (way.row_axes == 0 && way.row_stride == row_size))) {
        uint64_t address = address_of(way, axes, part.row, part.column);
        if (address % PACK_SIZE == 0)
            return move_run<DIRECTION>(value, address, part.height * row_size);
    }
    if (size == PACK_SIZE ||
        (way.has_packs && row_size % PACK_SIZE == 0 && part.column * size % PACK_SIZE == 0))
        move_units<DIRECTION, full_pack>(value, path, axes, part, PACK_SIZE / size);
    else if (size == sizeof(uint64_t))
        move_units<DIRECTION, uint64_t>(value, path, axes, part, 1);
    else if (size == sizeof(uint32_t))
        move_units<DIRECTION, uint32_t>(value, path, axes, part, 1);
    else if (size == sizeof(uint16_t))
        move_units<DIRECTION, uint16_t>(value, path, axes, part, 1);
    else
        move_units<DIRECTION, uint8_t>(value, path, axes, part, 1);
}

template <class T> ROUTINE void spread_as(const launch_step *what, tile part, bool kept_across)
{
    T *wide = value_at<T>(what->result);
    const T *narrow = value_at<T>(what->operands[0]);
    unsigned moving = what->constants ? 0 : ~0U;
    divisor width = divisor_of(part.width);
#pragma unroll 4
    FOR_EACH_ITEM (i, part.height * part.width) {
        unsigned row = divide(i, width);
        wide[i] = narrow[(kept_across ? i - row * width.value : row) & moving];
    }
}

INLINE void spread(const launch_step *what, tile part, bool kept_across)
{
    switch (what->size) {
    case sizeof(uint8_t):
        return spread_as<uint8_t>(what, part, kept_across);
    case sizeof(uint16_t):
        return spread_as<uint16_t>(what, part, kept_across);
    case sizeof(uint32_t):
        return spread_as<uint32_t>(what, part, kept_across);
    case sizeof(uint64_t):
        return spread_as<uint64_t>(what, part, kept_across);
    default:
        return spread_as<full_pack>(what, part, kept_across);
    }
}

#endif
