/* Gathering elements that lie apart, through a window on the medium. */
#include "io/strided.h"

#include "base/sizes.h"

enum {
    WINDOW_SIZE = 64 << 10,
    FAR_APART = 4 << 10, /* a gap that costs more to read than one more system call does */
    MAPPED_APART = 128,  /* the same where the input is mapped */
    PASSES_MAX = 3       /* over the gaps of an input, before it is */
};

struct read_window {
    int64_t start, end;
    char bytes[WINDOW_SIZE];
};

static inline void gather(char *to, const char *from, size_t size, int64_t stride, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + (size_t)i * size, from + i * stride, size);
}

/* With a constant size the copy is one instruction. */
static void gather_any(char *to, const char *from, int64_t size, int64_t stride, int64_t count)
{
    if (stride == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == sizeof(uint8_t))
        gather(to, from, sizeof(uint8_t), stride, count);
    else if (size == sizeof(uint16_t))
        gather(to, from, sizeof(uint16_t), stride, count);
    else if (size == sizeof(uint32_t))
        gather(to, from, sizeof(uint32_t), stride, count);
    else if (size == sizeof(uint64_t))
        gather(to, from, sizeof(uint64_t), stride, count);
    else
        gather(to, from, (size_t)size, stride, count);
}

/* Where a window that starts with element `first`, at `offset`, should end: before a long gap, and
 * with the last element that is wanted. */
static int64_t window_end(const struct layout *layout, int64_t size, int64_t offset, int64_t first,
                          int64_t last, int64_t far_apart)
{
    int64_t block = 1, span = size;
    for (int axis = layout->shape.rank; axis-- > 0;) {
        int64_t extent = layout->shape.extent[axis], stride = layout->access.stride[axis];
        if (stride < span || stride - span >= far_apart)
            break;
        block *= extent;
        span += (extent - 1) * stride;
    }
    last = size_min(last, first - first % block + block - 1);
    return offset + size_min(layout_position(layout, last) + size - offset, WINDOW_SIZE);
}

/* Keeps the part of an element that the window ended in. */
static bool move_window(const struct medium *medium, struct read_window *window, int64_t start,
                        int64_t end, struct error *err)
{
    int64_t kept = start < window->start ? 0 : size_max(0, window->end - start);
    if (kept > 0)
        memmove(window->bytes, window->bytes + (start - window->start), (size_t)kept);
    window->start = start;
    window->end = end;
    return medium_read(medium, start + kept, window->bytes + kept, (size_t)(end - start - kept),
                       err);
}

/* Each field of a structure would read the bytes of all the others. Once that has happened a few
 * times the input is mapped. NULL before that, and for a member that must be unpacked. */
static const char *reach_input(const struct medium *medium, int64_t gap_size)
{
    struct input *input = medium->input;
    if (input->backing == INPUT_PIPE || (medium->member && medium->member->unpack))
        return NULL;
    if (input->backing == INPUT_MEMORY)
        return input->held.bytes;
    return input->mapping || (input->gap_size += gap_size) / PASSES_MAX > input->size
               ? input_map(input)
               : NULL;
}

bool strided_read(const struct medium *medium, const struct layout *layout, int64_t size,
                  int64_t first, int64_t count, char *to, struct error *err)
{
    int inner = layout->shape.rank - 1;
    int64_t extent = layout->shape.extent[inner], stride = layout->access.stride[inner];
    const char *bytes = reach_input(medium, count * size_min(stride - size, FAR_APART));
    int64_t far_apart = bytes ? MAPPED_APART : FAR_APART;
    struct read_window window;
    window.start = window.end = 0;
    for (int64_t end = first + count, run; first < end; first += run, to += run * size) {
        int64_t offset = layout_position(layout, first);
        run = size_min(end - first, extent - first % extent);
        if (bytes && !medium->member) {
            gather_any(to, bytes + offset, size, stride, run);
            continue;
        }
        if ((offset < window.start || offset + size > window.end) &&
            !move_window(medium, &window, offset,
                         window_end(layout, size, offset, first, end - 1, far_apart), err))
            return false;
        run = size_min(run, (window.end - offset - size) / stride + 1);
        gather_any(to, window.bytes + (offset - window.start), size, stride, run);
    }
    return true;
}
