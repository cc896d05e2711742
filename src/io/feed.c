/* Reading only when the text at hand has no whole item, and finding where one ends. */
#include "io/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/utf8.h"
#include "io/input.h"
#include "io/json/text.h"
#include "io/table/arriving.h"
#include "io/table/table.h"

enum { READ_SIZE = 64 << 10 };

struct feed {
    struct input_request request;
    const char *name;
    int fd;
    bool has_ended, has_begun, is_json;

    struct buffer text; /* with INPUT_PADDING after it */
    size_t at;          /* the bytes before this have been taken */
    int64_t lines;      /* that have ended in them */
    char last;          /* the last of them */
    struct arriving_table table;
};

static void release(void *object)
{
    struct feed *feed = object;
    buffer_free(&feed->text);
    if (feed->fd > STDIN_FILENO)
        close(feed->fd);
}

struct feed *feed_open(struct arena *arena, const struct input_request *request, struct error *err)
{
    bool is_standard = strcmp(request->path, "-") == 0;
    struct feed model = {*request, input_name_of(request->path), .text.budget = arena->budget};
    const struct format *format = request->format ? request->format : format_by_path(request->path);
    if (format && format->binary) {
        error_set(err, "%s: a stream is JSON or a table, not %s", model.name, format->name);
        return NULL;
    }
    model.request.format = format;
    struct feed *feed = arena_copy(arena, &model, sizeof model, err);
    if (!feed || !arena_defer(arena, release, feed, err))
        return NULL;
    feed->table = (struct arriving_table){feed->name, &feed->request, arena};
    if (!is_standard && (feed->fd = open(request->path, O_RDONLY | O_CLOEXEC | O_NOCTTY)) < 0) {
        error_set(err, "%s: cannot open: %s", feed->name, strerror(errno));
        return NULL;
    }
    return feed;
}

/* The last line gets an end, so that every item has one. */
static bool read_more(struct feed *feed, struct error *err)
{
    struct buffer *text = &feed->text;
    if (feed->at > 0)
        memmove(text->bytes, text->bytes + feed->at, text->size -= feed->at);
    feed->at = 0;
    if (!buffer_reserve(text, READ_SIZE + INPUT_PADDING, err))
        return error_set(err, "%s: line %" PRId64 ": %s", feed->name, feed->lines + 1,
                         err->message);
    size_t got;
    if (!file_read_some(feed->fd, feed->name, FILE_IN_ORDER, text->bytes + text->size, READ_SIZE,
                        &got, err))
        return false;
    if ((feed->has_ended = got == 0))
        text->bytes[text->size++] = '\n';
    text->size += got;
    memset(text->bytes + text->size, 0, INPUT_PADDING);
    return true;
}

/* Waits for the byte that far into what has not been taken. It is -1 past the end of the text. */
static inline bool peek(struct feed *feed, size_t offset, int *byte, struct error *err)
{
    while (feed->at + offset >= feed->text.size && !feed->has_ended)
        if (!read_more(feed, err))
            return false;
    *byte = feed->at + offset < feed->text.size ? (unsigned char)feed->text.bytes[feed->at + offset]
                                                : -1;
    return true;
}

static void take(struct feed *feed, size_t size)
{
    for (const char *at = feed->text.bytes + feed->at, *end = at + size; at < end; at++) {
        feed->lines += *at == '\r' || (*at == '\n' && feed->last != '\r');
        feed->last = *at;
    }
    feed->at += size;
}

static bool skip_blanks(struct feed *feed, size_t *offset, int *byte, struct error *err)
{
    while (peek(feed, *offset, byte, err)) {
        if (*byte < 0 || !json_is_blank((char)*byte))
            return true;
        ++*offset;
    }
    return false;
}

/* Where a JSON value has got to. */
struct value_scan {
    int64_t depth;
    bool is_in_string, is_escaped;
    bool wants_value; /* after a comma, a colon or an opening bracket */
};

/* Whether the value ends with this byte. */
static bool scan_byte(struct value_scan *scan, int byte)
{
    if (scan->is_in_string) {
        scan->is_in_string = scan->is_escaped || byte != '"';
        scan->is_escaped = !scan->is_escaped && byte == '\\';
        return !scan->is_in_string && scan->depth == 0;
    }
    bool opens = byte == '[' || byte == '{', closes = byte == ']' || byte == '}';
    scan->is_in_string = byte == '"';
    scan->depth += opens - closes;
    scan->wants_value = byte <= ' ' ? scan->wants_value : opens || byte == ',' || byte == ':';
    return closes && scan->depth <= 0;
}

/* A value that was cut short ends where that shows, and does not swallow the lines after it. */
static bool measure_value(struct feed *feed, size_t *size, struct error *err)
{
    struct value_scan scan = {0};
    int byte, before = 0;
    for (size_t offset = 0; peek(feed, offset, &byte, err); offset++, before = byte) {
        bool is_outside = scan.depth == 0 && !scan.is_in_string;
        if (byte < 0 || (scan.is_in_string && byte == '\n') ||
            (offset > 0 && is_outside && json_is_blank((char)byte)) ||
            (before == '\n' && !scan.wants_value && (byte == '[' || byte == '{')))
            return true;
        if (byte > ' ' || byte == '\0' || scan.is_in_string)
            *size = offset + 1;
        if (scan_byte(&scan, byte))
            return true;
    }
    return false;
}

static bool take_value(struct feed *feed, struct inputs *inputs, struct data *data, int64_t *line,
                       struct error *err)
{
    size_t blanks = 0, size = 1;
    int byte;
    if (!skip_blanks(feed, &blanks, &byte, err))
        return false;
    take(feed, blanks);
    if (byte < 0)
        return true;
    if (!measure_value(feed, &size, err))
        return false;
    *line = (feed->request.lines_before = feed->lines) + 1;
    const char *text = feed->text.bytes + feed->at;
    take(feed, size);
    return inputs_parse_json(inputs, &feed->request, text, size, data, err);
}

/* Adds one line to `*size`, or nothing at the end of the text. */
static bool measure_line(struct feed *feed, size_t *size, struct error *err)
{
    int byte;
    while (peek(feed, *size, &byte, err)) {
        *size += byte >= 0;
        if (byte < 0 || byte == '\n' || byte == '\r')
            return true;
    }
    return false;
}

static bool take_row(struct feed *feed, struct arena *arena, struct data *data, int64_t *line,
                     struct error *err)
{
    struct arrival arrival = {0};
    for (size_t size = 0; !arrival.has_row; size -= arrival.used) {
        /* What is left of the first lines may be a row already. */
        if ((size == 0 || arrival.used == 0) && !measure_line(feed, &size, err))
            return false;
        if (size == 1 && feed->last == '\r' && feed->text.bytes[feed->at] == '\n') {
            take(feed, arrival.used = 1);
            continue;
        }
        bool is_last = feed->has_ended && feed->at + size == feed->text.size;
        if (size == 0)
            return true;
        arrival = (struct arrival){feed->text.bytes + feed->at, size, feed->lines, is_last};
        *line = feed->lines + 1;
        if (!arriving_take(&feed->table, &arrival, arena, data, err))
            return false;
        take(feed, arrival.used);
        *line = arrival.has_row ? *line : 0;
    }
    return true;
}

static bool choose_format(struct feed *feed, struct error *err)
{
    const struct format *format = feed->request.format;
    size_t offset = 0;
    int byte;
    if (!peek(feed, 0, &byte, err) || (byte > INT8_MAX && !peek(feed, 2, &byte, err)))
        return false;
    feed->at += (size_t)utf8_mark_size(feed->text.bytes);
    if (!skip_blanks(feed, &offset, &byte, err))
        return false;
    feed->is_json = format ? format->read != table_read : byte == '[' || byte == '{';
    return feed->has_begun = true;
}

bool feed_take(struct feed *feed, struct inputs *inputs, struct arena *arena, struct data *data,
               int64_t *line, struct error *err)
{
    *line = 0;
    return (feed->has_begun || choose_format(feed, err)) &&
           (feed->is_json ? take_value(feed, inputs, data, line, err)
                          : take_row(feed, arena, data, line, err));
}
