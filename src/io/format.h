/* The table of file formats. */
#ifndef TENSQ_IO_FORMAT_H
#define TENSQ_IO_FORMAT_H

#include "base/arena.h"
#include "tensor/data.h"
#include "tensor/result.h"

struct input;
struct output;

/* What a writer needs besides its file and its result. */
struct writing {
    struct arena *arena;
    struct producer *producer;
    bool strict_json;                /* non-finite floats as strings */
    int columns;                     /* of the terminal */
    int threads;                     /* for a writer that encodes by itself; 0 counts as 1 */
    const struct metadata *metadata; /* for a format that holds it, or NULL */

    /* An entry of metadata as text: a string as it is, anything else as JSON. NULL with `err` set.
     */
    const char *(*spell)(struct arena *arena, const struct metadata_entry *entry,
                         struct error *err);

    bool drops_metadata;  /* that of the parts of the result is not written */
    bool omits_names;     /* the rows go on from those of a table that has had its header */
    const char *x_column; /* that a plot draws the others against, or NULL */
    bool is_inline;       /* JSON within a line of other text, which gets no line end */
};

/* Bytes at a fixed place, by which a file is known. Bytes that do not come first could be a word of
 * text, and so count only in an input that has a NUL. */
struct magic {
    size_t offset, size;
    const char *bytes;
};

#define MAGIC(offset, literal)                   \
    {                                            \
        (offset), sizeof(literal) - 1, (literal) \
    }

#define MAGICS(...)        \
    (const struct magic[]) \
    {                      \
        __VA_ARGS__,       \
        {                  \
            0              \
        }                  \
    }

struct format {
    const char *name;           /* as in --to and --from */
    const char *extensions;     /* with their dots, in lower case, separated by spaces; or NULL */
    const struct magic *magics; /* up to one without bytes; or NULL */

    /* For a format whose signature a later one has too: whether the input is its own. */
    bool (*claims)(struct input *input, bool *is_own, struct error *err);

    const char *marks; /* for a folder: the names of the files that make one, separated by spaces */

    bool binary;
    bool takes_dtype; /* though binary, its reader sees to :DTYPE, which may name raw or void bytes
                       */
    bool stacks;      /* it is given a list that can be one tensor as that tensor */
    bool bundles;     /* the same for each field or item of the result, which it pours together */
    bool keeps_lists; /* it pours them together, but takes lists as they are */

    bool has_series; /* in place of `stacks`, it is given a record of vectors as a table */
    bool has_rows;   /* it is given a list of records as one record of columns */
    bool holds_metadata;

    /* NULL if the format is only written. */
    bool (*read)(struct input *input, struct data *data, struct error *err);

    /* A format that holds any result has `write`. One that holds exactly one tensor has `begin`
     * instead, which writes the header and gives the sink for the elements, so that several files
     * can be filled in one pass. One that is only read has neither. */
    bool (*write)(struct output *output, const struct result *result, const struct writing *writing,
                  struct error *err);
    bool (*begin)(struct output *output, enum dtype dtype, const struct shape *shape,
                  struct sink **sink, struct error *err);

    /* The same for text, as the `characters` of a producer; or NULL. */
    bool (*begin_text)(struct output *output, enum dtype dtype, const struct shape *shape,
                       struct sink **sink, struct error *err);
};

/* Format number `index`, or NULL past the last. */
const struct format *format_at(size_t index);

/* NULL if there is none. */
const struct format *format_by_name(const char *name);

/* Whether a path ends in one of these extensions, in any letter case, perhaps before .gz or .zst.
 */
bool format_path_ends_in(const char *path, const char *extensions);
bool format_has_extension(const struct format *format, const char *path);

/* By the extension. NULL if there is none. */
const struct format *format_by_path(const char *path);

/* If a folder is one input, as a Zarr store is, its format and the name of the file in it that says
 * so. Otherwise NULL. */
struct folder_mark {
    char name[16];
};

const struct format *format_of_folder(const char *path, struct folder_mark *mark);

#endif
