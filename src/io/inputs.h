/* The inputs of a run: opening each as a data tree, and checking at the end that all were sound. */
#ifndef TENSQ_IO_INPUTS_H
#define TENSQ_IO_INPUTS_H

#include "io/format.h"

#include <fnmatch.h>
#include <string.h>

/* Whether the first row of a table holds names. */
enum header_choice { HEADER_GUESS, HEADER_YES, HEADER_NO };

/* What a table's rows of separators alone are. */
enum empty_rows { EMPTY_ROWS_UNKNOWN, EMPTY_ROWS_SKIP, EMPTY_ROWS_NAN };

/* What the user has said of a table's text. Zeroed, it leaves all to the text. */
struct table_options {
    enum header_choice header;
    char separator, point;
    int64_t skipped_lines;
    enum empty_rows empty_rows;
};

/* What the user asked for, as in PATH[#MEMBER][:DTYPE[:SHAPE]] and --from. */
struct input_request {
    const char *path;            /* "-" is standard input */
    const char *member;          /* or NULL */
    const struct format *format; /* NULL to go by content and extension */
    bool has_dtype, has_shape;
    enum dtype dtype;
    struct shape shape; /* at most one extent is -1 */
    struct table_options table;
    bool allows_overflow; /* a number in text may become infinite in a float :DTYPE */
    /* The program may treat the input as a list, so a long pipe cannot be assumed to hold a
     * single array: it is copied to a scratch file first. */
    bool may_be_list;
    const char *const *fields; /* all that the program can use, up to a NULL; or NULL for any */

    int64_t lines_before; /* of the text that its own is a part of, for messages */

    bool is_compared; /* it is a side of `diff`, or a golden */
    bool is_checked;  /* a verdict rests on it */
};

struct inputs;

/* The arena owns the set and every data tree, source and descriptor that comes from it. */
struct inputs *inputs_create(struct arena *arena, int threads, struct error *err);

/* What messages call the input at a path. */
static inline const char *input_name_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static inline bool input_request_has_pattern(const struct input_request *request)
{
    return request->member && strpbrk(request->member, "*?[");
}

/* Whether a key is the request's member, or matches that as a shell pattern. */
static inline bool input_request_matches(const struct input_request *request, const char *key)
{
    return !request->member || strcmp(request->member, key) == 0 ||
           fnmatch(request->member, key, FNM_NOESCAPE) == 0;
}

/* Splits PATH[#MEMBER][:DTYPE[:SHAPE]]. Text that names an existing file is that file. */
bool input_request_parse(struct arena *arena, const char *text, struct input_request *request,
                         struct error *err);

/* Reads text whole, and of a binary file only the headers. A pipe given twice is an error. */
bool inputs_open(struct inputs *inputs, const struct input_request *request, struct data *data,
                 struct error *err);

/* Whether a file is one of those that have been opened. */
bool inputs_include(const struct inputs *inputs, const char *path);

/* Whether reading the file at that path, and no other, has led to another file. */
bool inputs_reach_beyond(const struct inputs *inputs, const char *path);

/* Parses JSON that is no file. The request's path is only for messages. */
bool inputs_parse_json(struct inputs *inputs, const struct input_request *request, const char *text,
                       size_t size, struct data *data, struct error *err);

/* Reads each pipe to its end, and fails if one was too short or too long, if a member that was read
 * in part is corrupt, or if a file's size or modification time has changed since it was opened. May
 * be called more than once. */
bool inputs_verify(struct inputs *inputs, struct error *err);

/* A file that changes under its reader can look corrupt in any way. If one has, this makes that
 * the error of a run that failed. */
void inputs_blame(const struct inputs *inputs, struct error *err);

#endif
