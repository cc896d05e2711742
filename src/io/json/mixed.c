/* typed-json writes lists whose items are of any kinds, and those make no columns. So a value that
 * has one is taken apart, and each part is tried as columns again. Its syntax is known to be good.
 */
#include "io/json/reader.h"

struct mixed_descent {
    struct json_reader *reader;
    struct json_type type;
    struct error *err;
};

static bool read_part(const struct mixed_descent *d, const char *key, const char *at,
                      struct data *data);

static const char *next_item(const char *at)
{
    at = json_skip_blanks(json_skip_value(at));
    return json_skip_blanks(at + (*at == ','));
}

static bool read_items(const struct mixed_descent *d, const char *key, const char *at, size_t count,
                       struct data *data)
{
    struct data *items = arena_alloc(d->reader->columns.arena, count, sizeof *items, d->err);
    for (size_t i = 0; items && i < count; i++, at = next_item(at))
        if (!read_part(d, key, at, &items[i]))
            return false;
    *data = (struct data){DATA_LIST, .items = items, .count = count};
    return items != NULL;
}

static bool read_fields(const struct mixed_descent *d, const char *at, struct data *data)
{
    struct json_outlines *outlines = &d->reader->outlines;
    size_t before = outlines->spans.size;
    const struct json_outline *outline;
    if (!json_outline_object(outlines, &at, &outline, d->err))
        return false;
    struct data *items =
        arena_alloc(d->reader->columns.arena, outline->count, sizeof *items, d->err);
    for (size_t i = 0; items && i < outline->count; i++) {
        const struct json_span *spans = (const struct json_span *)(outlines->spans.bytes + before);
        if (!read_part(d, outline->keys[i], spans[i].start, &items[i]))
            return false;
        items[i].key = outline->keys[i];
    }
    outlines->spans.size = before;
    *data = (struct data){DATA_RECORD, .items = items, .count = outline->count};
    return items != NULL;
}

static bool take_apart(const struct mixed_descent *d, const char *key, const char *at,
                       struct data *data)
{
    if (*at == '{')
        return read_fields(d, at, data);
    size_t count = 0;
    at = json_skip_blanks(at + 1);
    for (const char *item = at; *item != ']'; item = next_item(item))
        count++;
    return read_items(d, key, at, count, data);
}

static bool read_part(const struct mixed_descent *d, const char *key, const char *at,
                      struct data *data)
{
    struct columns *columns = &d->reader->columns;
    const char *end = at;
    columns_release(columns);
    d->reader->limit = json_skip_value(at);
    struct column *column = column_create(columns, key, d->type, d->err);
    if (!column || !json_read_value(d->reader, column, &end, d->err))
        return false;
    return columns->are_mixed && columns->have_typed ? take_apart(d, key, at, data)
                                                     : column_finish(columns, column, data, d->err);
}

bool json_read_mixed(struct json_reader *reader, struct json_type type, const char *at,
                     int64_t count, struct data *data, struct error *err)
{
    struct mixed_descent d = {reader, type, err};
    reader->columns.skips = false;
    return count < 0 ? read_part(&d, NULL, at, data)
                     : read_items(&d, NULL, at, (size_t)count, data);
}
