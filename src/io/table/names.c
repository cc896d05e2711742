/* From the cells of the header to the keys of a record. */
#include "io/table/names.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/table.h"
#include "io/archive.h"
#include "io/request.h"
#include "io/table/entry.h"
#include "io/table/strings.h"

/* Undoubles quotes, and drops the apostrophe that keeps a formula text. */
static char *copy_name(struct arena *arena, const struct sheet_cell *cell, struct error *err)
{
    char *name = arena_alloc(arena, (size_t)(cell->end - cell->start) + 1, 1, err);
    if (name)
        strings_copy(cell, name);
    return name && *name == '\'' && entry_is_formula(name) ? name + 1 : name;
}

static bool check_name(struct sheet *sheet, const struct sheet_cell *cell, int64_t column,
                       struct error *err)
{
    if (!cell->unclosed && !memchr(cell->start, '\0', (size_t)(cell->end - cell->start)))
        return true;
    sheet_error(err, sheet, cell->start, column, "the name '%s' %s",
                sheet_excerpt(cell->start, cell->end).text,
                cell->unclosed ? "opens a quote that is not closed" : "holds a NUL byte");
    return !cell->unclosed && error_hint(err, "a table must be UTF-8 text; this may be UTF-16");
}

static bool has_key(const void *item, const void *key)
{
    return strcmp(((const struct data *)item)->key, key) == 0;
}

static uint64_t hash_key(const char *key)
{
    return table_hash(0, key, strlen(key));
}

/* NAME, a joint and the column's number, with underscores after them until no other has it. */
static const char *invent_key(struct arena *arena, const struct table *keys, const char *name,
                              const char *joint, int64_t column, struct error *err)
{
    size_t size = strlen(name) + sizeof ": -9223372036854775808";
    for (size_t extra = 0;; extra++) {
        char *key = arena_alloc(arena, size + extra, 1, err);
        if (!key)
            return NULL;
        memset(key + snprintf(key, size, "%s%s%" PRId64, name, joint, column), '_', extra);
        if (!table_find(keys, hash_key(key), has_key, key))
            return key;
    }
}

static bool block_twins(struct table_body *body, const struct sheet_cell *cell, int64_t column,
                        struct data *first, struct data *second, struct error *err)
{
    struct error why;
    sheet_error(&why, body->sheet, cell->start, column, "the name '%.100s' is given twice",
                first->key);
    error_hint(&why,
               "pick the other columns by name, or take all by position with --skip %" PRId64
               " --no-header",
               sheet_line(body->sheet, cell->start));
    if (first->kind != DATA_UNUSABLE && !tree_refuse(body->input->arena, first, REFUSED_TYPE, &why))
        return error_set(err, "%s", why.message);
    *second = *first;
    return true;
}

bool names_read(struct table_body *body, struct data *items, struct error *err)
{
    const struct header *header = body->header;
    struct arena *arena = body->input->arena;
    const char *at = header->names;
    struct table keys = {0};
    struct sheet_cell cell = {0};
    for (int64_t i = header->omits_index; i < header->span && !cell.last; i++) {
        at = sheet_read_cell(body->sheet, at, &cell);
        if (!check_name(body->sheet, &cell, i, err))
            return false;
        if (cell.start == cell.end)
            continue;
        if (!(items[i].key = copy_name(arena, &cell, err)))
            return false;
        struct data *twin = table_find(&keys, hash_key(items[i].key), has_key, items[i].key);
        if (twin ? !block_twins(body, &cell, i, twin, &items[i], err)
                 : !table_add(&keys, body->scratch, hash_key(items[i].key), &items[i], err))
            return false;
    }
    for (int64_t i = 0; i < header->span; i++) {
        const char *key = items[i].key;
        body->series[i].key = key;
        body->series[i].is_unnamed = !key;
        body->series[i].is_skipped =
            !body->header->units && key && !request_wants_field(&body->input->request, key);
        if (key && table_find(&keys, hash_key(key), has_key, key) == &items[i])
            continue;
        if (i == 0 && header->has_index && !table_find(&keys, hash_key("index"), has_key, "index"))
            items[i].key = "index";
        else
            items[i].key =
                invent_key(arena, &keys, key ? key : "Unnamed", key ? "." : ": ", i, err);
        if (!items[i].key ||
            !table_add(&keys, body->scratch, hash_key(items[i].key), &items[i], err))
            return false;
    }
    return true;
}
