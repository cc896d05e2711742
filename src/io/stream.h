/* An input as the libraries that take callbacks see it: bytes, and a position among them. */
#ifndef TENSQ_IO_STREAM_H
#define TENSQ_IO_STREAM_H

#include <stdio.h>

#include "io/input.h"

/* Set `input`, which is no pipe, and leave the rest zero. */
struct input_stream {
    struct input *input;
    int64_t at;
    struct error cause; /* of a read that has failed; otherwise empty */
};

/* As read(2), but a failure gives 0. */
static inline int64_t stream_read(struct input_stream *stream, void *bytes, int64_t size)
{
    size_t got;
    if (size <= 0 ||
        !input_peek(stream->input, stream->at, bytes, (size_t)size, &got, &stream->cause))
        return 0;
    stream->at += (int64_t)got;
    return (int64_t)got;
}

/* As lseek(2). */
static inline int64_t stream_seek(struct input_stream *stream, int64_t offset, int whence)
{
    int64_t from = whence == SEEK_SET   ? 0
                   : whence == SEEK_CUR ? stream->at
                                        : stream->input->size,
            to;
    if (__builtin_add_overflow(from, offset, &to) || to < 0)
        return -1;
    return stream->at = to;
}

/* Sets the error, to that of a read or else to what the library says, and returns false. */
static inline bool stream_fail(const struct input_stream *stream, const char *complaint,
                               struct error *err)
{
    if (*stream->cause.message)
        *err = stream->cause;
    else
        error_set(err, "%s: truncated or corrupt: %s", stream->input->name, complaint);
    return false;
}

#endif
