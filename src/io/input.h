/* One input as a reader sees it: bytes at offsets, whether they lie in memory, a file or a pipe. */
#ifndef TENSQ_IO_INPUT_H
#define TENSQ_IO_INPUT_H

#include <sys/stat.h>

#include "base/loan.h"
#include "base/scratch_file.h"
#include "base/table.h"
#include "io/buffer.h"
#include "io/descriptors.h"
#include "io/inputs.h"
#include "io/spill.h"

/* Loaded text is followed by this many NUL bytes, so that a scanner may read whole words. */
enum { INPUT_PADDING = 64 };

enum input_backing {
    INPUT_MEMORY, /* all of it is in `held` */
    INPUT_FILE,   /* `size` bytes from `start` on */
    INPUT_PIPE    /* its first bytes are in `held`, and `size` is unknown */
};

struct member;

/* The length that a pipe must turn out to have. */
struct promise {
    int64_t size;      /* 0 if nothing is promised */
    const char *maker; /* such as "its header" */
    const char *hint;  /* for a pipe that is longer, or NULL */
};

/* Set the first group and `held.budget`, leave the rest zero, and call input_open. */
struct input {
    const char *name; /* for messages */
    struct input_request request;
    struct arena *arena;
    struct descriptors *share;
    struct spill *spill;
    struct pager *pager;
    struct chunk_cache **chunk_cache; /* of all inputs; made when it is first needed */
    int threads;

    enum input_backing backing;
    int64_t size;
    struct buffer held;
    char *text; /* see input_load_text */

    int fd; /* DESCRIPTOR_NONE if it is closed between reads */
    bool owns_fd, counts_in_share;
    int64_t start;
    _Atomic(void *) mapping;
    struct lender lender; /* has a mapping of its own, whose pages do not stay */
    atomic_int lending;
    _Atomic int64_t gap_size; /* bytes that were read only to get at those between them */

    bool watched; /* it is a regular file, which must stay as `status` describes it */
    struct stat status;

    /* INPUT_PIPE: the bytes taken from it, and what its reader expects of it. */
    int64_t position;
    struct promise promise;
    struct unpacking *unpacking; /* gives its bytes in place of `fd`, or NULL */
    bool was_read;               /* and not only peeked at */
    bool is_text;
    struct scratch_file copy; /* open if it was a pipe, and is this file now */

    /* Set by its reader, as in struct data. */
    const char *note;
    bool has_overflowed;

    struct member *members; /* that must be verified with it */
    struct table others;    /* see io/beside.h */
    struct input *next;     /* while it is being opened, the files that it has led to */
};

/* The status of the file that a request's path names, without opening it. */
bool input_status(const char *path, const char *name, struct stat *status, struct error *err);

/* The arena closes it. */
bool input_open(struct input *input, struct error *err);

/* One that is not open yet, with the same request but for the path. It is verified together with
 * `input`. NULL with `err` set. */
struct input *input_create_other(struct input *input, const char *path, struct error *err);

/* The same, opened. It must be a regular file. */
bool input_open_other(struct input *input, const char *path, struct input **other,
                      struct error *err);

/* Copies up to `size` bytes and says how many there were. A pipe keeps all that it has given so
 * far, so this is for headers, before any input_read. */
bool input_peek(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                struct error *err);

/* Copies exactly `size` bytes. Any thread may call it; on a pipe only one, going forward. */
bool input_read(struct input *input, int64_t offset, void *bytes, size_t size, struct error *err);

/* The same, but says how many there were before the end. */
bool input_read_some(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                     struct error *err);

/* Brings everything into memory, with INPUT_PADDING after it. */
bool input_load(struct input *input, struct error *err);

/* The same for text of any size, which sets `text` and `size`. A long one is mapped, and only its
 * padding may be changed. */
bool input_load_text(struct input *input, struct error *err);

/* Frees what those two brought in. Nothing can be read afterwards. */
void input_unload(struct input *input);

/* Makes a pipe that has not been read into memory, if it has at most `memory_limit` bytes, or else
 * into a scratch file. Fails if it breaks its promise. */
bool input_spool(struct input *input, size_t memory_limit, struct error *err);

/* All the bytes, in memory or mapped, of an input that is no pipe. NULL with `err` set. */
const char *input_bytes(struct input *input, struct error *err);

/* All the bytes as a read-only mapping, or NULL. Short reads use it from then on. */
const char *input_map(struct input *input);

/* As loan_take, for bytes of the input. Any thread may call it. */
const char *input_lend(struct input *input, int64_t offset, size_t size, struct loan *loan);

/* The same bytes under a path, for a library that takes nothing else. It holds no pattern. */
struct input_alias {
    char path[sizeof "/proc/self/fd/2147483647"];
    int fd;
    bool owns_fd;
};

/* The input is no pipe. Any thread may call it. Pair it with input_drop_alias. */
bool input_make_alias(struct input *input, struct input_alias *alias, struct error *err);
void input_drop_alias(struct input_alias *alias);

/* As inputs_verify, for one. */
bool input_verify(struct input *input, struct error *err);

#endif
