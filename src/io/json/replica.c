/* Reading values of a known structure. */
#include "io/json/replica.h"

#include "base/spelling.h"
#include "base/swar.h"

static struct replica *replica_of(const struct column *column)
{
    return (struct replica *)column;
}

static void release(void *object)
{
    struct column *column = object;
    buffer_free(&column->values);
    buffer_free(&column->gaps);
    buffer_free(&column->offsets);
}

static size_t plain_size(const char *key)
{
    size_t size = 0;
    while ((unsigned char)key[size] >= ' ' && key[size] != '"' && key[size] != '\\')
        size++;
    return key[size] ? SIZE_MAX : size;
}

/* Objects with these keys may be typed JSON. */
static bool may_be_tensors(const struct column *column)
{
    int found = 0;
    for (size_t i = 0; i < column->field_count; i++)
        found += spelling_is_among(column->fields[i]->key, "dtype shape data");
    return found == 3;
}

struct replica *replica_create(struct column *original, int64_t *allowed, struct arena *arena)
{
    struct error ignored;
    struct buffer empty = {arena->budget};
    struct replica model = {
        {original->kind, .key = original->key, .type = original->type,
         .is_skipped = original->is_skipped || original->kind == COLUMN_UNUSABLE, .gaps = empty,
         .values = empty, .lexicon = original->lexicon, .offsets = empty},
        original,
        original->key ? plain_size(original->key) : 0};
    bool is_parent = original->kind == COLUMN_LISTS || original->kind == COLUMN_RECORDS;
    if (--*allowed < 0 || column_is_unsettled(original) || may_be_tensors(original))
        return NULL;
    struct replica *replica = arena_copy(arena, &model, sizeof model, &ignored);
    if (!replica || !arena_defer(arena, release, replica, &ignored))
        return NULL;
    struct column *column = &replica->column;
    if (column->kind == COLUMN_LISTS)
        return (column->items = (struct column *)replica_create(original->items, allowed, arena))
                   ? replica
                   : NULL;
    column->field_count = is_parent ? original->field_count : 0;
    column->fields = arena_alloc(arena, column->field_count, sizeof(struct column *), &ignored);
    for (size_t i = 0; column->fields && i < column->field_count; i++)
        if (!(column->fields[i] =
                  (struct column *)replica_create(original->fields[i], allowed, arena)))
            return NULL;
    return column->fields ? replica : NULL;
}

static const char *read_value(struct column *column, const char *at, struct error *err);

/* The first quote, backslash or control character. */
SCALAR_INLINE const char *skip_plain_characters(const char *at)
{
    for (;; at += sizeof(uint64_t)) {
        uint64_t word = swar_load(at);
        uint64_t marks = swar_mark(word, '"') | swar_mark(word, '\\') | swar_mark_below(word, ' ');
        if (marks)
            return at + swar_first(marks);
    }
}

SCALAR_INLINE const char *read_string(struct column *column, const char *at, struct error *err)
{
    const char *quote = skip_plain_characters(at + 1), *end = quote + 1;
    bool is_plain = *quote == '"';
    if (!is_plain) {
        struct json_text own = {"", at, quote, at}; /* the reader gives the message */
        end = at;
        if (!json_check_string(&own, &end, column->values.budget, err))
            return NULL;
    }
    column->length++;
    if (column->is_skipped)
        return end;
    if (!column->lexicon)
        return NULL;
    int32_t number = is_plain ? lexicon_add(column->lexicon, at + 1, (size_t)(quote - at - 1))
                              : column_number_string(column->lexicon, at, column->values.budget);
    return buffer_append(&column->values, &number, sizeof number, err) ? end : NULL;
}

SCALAR_INLINE const char *read_scalar(struct column *column, const char *at, struct error *err)
{
    column->length++;
    if (column->is_skipped) {
        struct decimal number;
        const char *end = decimal_scan(at, &number);
        return end && json_ends_word(*end) ? end : json_scalar_scan(at, &(struct json_scalar){0});
    }
    struct buffer *values = &column->values;
    if (!buffer_reserve(values, DTYPE_MAX_SIZE, err))
        return NULL;
    void *element = values->bytes + values->size;
    values->size += dtype_size(column->type.dtype);
    return json_scalar_read(at, &column->type, element);
}

static const char *read_array(struct column *column, const char *at, struct error *err)
{
    int64_t count = 0;
    for (at = json_skip_blanks(at + 1); *at != ']'; count++) {
        if (count > 0 && *at++ != ',')
            return NULL;
        if (!(at = read_value(column->items, json_skip_blanks(at), err)))
            return NULL;
        at = json_skip_blanks(at);
    }
    return column_add_list(column, count, err) ? at + 1 : NULL;
}

SCALAR_INLINE bool has_key(const struct column *field, const char *at, size_t size)
{
    if (replica_of(field)->key_size != size)
        return false;
    for (size_t i = 0; i < size; i++)
        if (field->key[i] != at[i])
            return false;
    return true;
}

/* The search begins after the field before, where it usually ends too. */
SCALAR_INLINE struct column *find_field(const struct column *column, const char *key, size_t size,
                                        size_t *next)
{
    for (size_t tried = 0; tried < column->field_count; tried++) {
        *next = *next == column->field_count ? 0 : *next;
        struct column *field = column->fields[(*next)++];
        if (has_key(field, key, size))
            return field;
    }
    return NULL;
}

SCALAR_INLINE const char *read_entry(struct column *column, const char *at, struct error *err);

static const char *read_object(struct column *column, const char *at, struct error *err)
{
    int64_t row = column_count(column);
    size_t next = 0;
    column->length++;
    if (*(at = json_skip_blanks(at + 1)) == '}')
        return at + 1;
    for (; *at == '"'; at = json_skip_blanks(at + 1)) {
        const char *quote = skip_plain_characters(at + 1);
        struct column *field = find_field(column, at + 1, (size_t)(quote - at - 1), &next);
        if (!field || *quote != '"' || *(at = json_skip_blanks(quote + 1)) != ':')
            return NULL;
        /* A key that is given twice has an entry for this row already. */
        int64_t lacking = row - column_count(field);
        if (lacking != 0 && (lacking < 0 || !column_add_missing(field, lacking, err)))
            return NULL;
        if (!(at = read_entry(field, json_skip_blanks(at + 1), err)))
            return NULL;
        if (*(at = json_skip_blanks(at)) != ',')
            return *at == '}' ? at + 1 : NULL;
    }
    return NULL;
}

SCALAR_INLINE const char *read_entry(struct column *column, const char *at, struct error *err)
{
    enum column_kind kind = column->kind;
    if (*at == 'n')
        return column_add_missing(column, 1, err) ? json_scan_null(at) : NULL;
    if (*at == '"' && (kind == COLUMN_STRINGS || kind == COLUMN_UNUSABLE))
        return read_string(column, at, err);
    if (kind == COLUMN_NUMBERS || kind == COLUMN_UNUSABLE)
        return read_scalar(column, at, err);
    return *at == '[' && kind == COLUMN_LISTS     ? read_array(column, at, err)
           : *at == '{' && kind == COLUMN_RECORDS ? read_object(column, at, err)
                                                  : NULL;
}

static const char *read_value(struct column *column, const char *at, struct error *err)
{
    return read_entry(column, at, err);
}

const char *replica_read(struct replica *replica, const char *at)
{
    struct error ignored;
    return read_value(&replica->column, at, &ignored);
}

void replica_empty(struct replica *replica)
{
    struct column *column = &replica->column;
    column->length = column->missing = 0;
    column->values.size = column->gaps.size = column->offsets.size = 0;
    if (column->items)
        replica_empty(replica_of(column->items));
    for (size_t i = 0; i < column->field_count; i++)
        replica_empty(replica_of(column->fields[i]));
}

/* Its entries from number `first` up to `end`, without the missing ones or what is in them. */
static bool hand_over_entries(const struct column *from, struct column *to, int64_t first,
                              int64_t end, struct error *err)
{
    const int64_t *offsets = from->offsets.size > 0 ? (const int64_t *)from->offsets.bytes : NULL;
    bool is_like =
        !offsets && to->offsets.size == 0 && to->length > 0 && to->extent == from->extent;
    if (from->kind != COLUMN_LISTS || is_like) {
        to->length += end - first;
        return true;
    }
    for (int64_t i = first; i < end; i++)
        if (!column_add_list(to, offsets ? offsets[i + 1] - offsets[i] : from->extent, err))
            return false;
    return true;
}

bool replica_hand_over(const struct replica *replica, struct error *err)
{
    const struct column *from = &replica->column;
    struct column *to = replica->original;
    if (from->is_skipped)
        return true;
    for (size_t i = 0; i < from->field_count; i++)
        if (!column_add_missing(to->fields[i], column_count(to) - column_count(to->fields[i]),
                                err) ||
            !replica_hand_over(replica_of(from->fields[i]), err))
            return false;
    const struct gap *gaps = (const struct gap *)from->gaps.bytes;
    int64_t done = 0;
    for (size_t i = 0; i < from->gaps.size / sizeof *gaps; done = gaps[i++].after)
        if (!hand_over_entries(from, to, done, gaps[i].after, err) ||
            !column_add_missing(to, gaps[i].count, err))
            return false;
    return hand_over_entries(from, to, done, from->length, err) &&
           (!from->items || replica_hand_over(replica_of(from->items), err)) &&
           (from->values.size == 0 ||
            buffer_append(&to->values, from->values.bytes, from->values.size, err));
}
