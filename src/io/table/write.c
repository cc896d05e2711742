/* Writing a table: a vector or a matrix, a list of rows, or a record of columns. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/blocks.h"
#include "io/detect.h"
#include "io/number/numeral.h"
#include "io/table/entry.h"
#include "io/table/table.h"

enum {
    BLOCK_CELLS = 16 << 10,
    DIRECT_COUNT = 4096 /* up to this many elements in memory are not worth the threads */
};

struct table_writer {
    struct output *output;
    const struct writing *writing;
    char separator;
};

/* What follows an element depends on its index alone, so any thread can encode any run. */
struct row_encoder {
    struct sink sink;
    struct output *output;
    char separator;
    enum dtype dtype;
    int64_t width;
};

/* A tensor, or else a list of scalars, each in its own dtype. */
struct written_column {
    const char *name, *elements;
    enum dtype dtype;
    struct written_column *items;
    const bool *present; /* NULL if no value is missing */
};

struct written_columns {
    char separator;
    int64_t count, rows, block_rows;
    struct written_column *each;
};

/* A field or an item, for messages. */
struct column_label {
    char text[SHEET_EXCERPT_SIZE + sizeof "the field ''"];
};

/* With the separator. */
static size_t cell_room(enum dtype dtype)
{
    return (dtype_is_complex(dtype) ? NUMERAL_ANY_ROOM + strlen("()") : NUMERAL_ROOM) + 1;
}

/* Complex numbers are spelt as np.savetxt spells them. */
static inline char *write_element(char *at, enum dtype dtype, const char *elements, int64_t index)
{
    const char *element = elements + (size_t)index * dtype_size(dtype);
    if (!dtype_is_complex(dtype))
        return numeral_write(at, dtype, element);
    return stpcpy(numeral_write_any(stpcpy(at, "("), dtype, element), ")");
}

static size_t encode_run(const struct sink *sink, int64_t first, int64_t count,
                         const void *elements, char *bytes)
{
    const struct row_encoder encoder = *(const struct row_encoder *)sink;
    char *at = bytes;
    for (int64_t i = 0, left = encoder.width - first % encoder.width; i < count; i++) {
        at = write_element(at, encoder.dtype, elements, i);
        *at++ = --left == 0 ? '\n' : encoder.separator;
        left = left == 0 ? encoder.width : left;
    }
    return (size_t)(at - bytes);
}

static bool append_run(struct sink *sink, int64_t first, const void *bytes, size_t size,
                       struct error *err)
{
    (void)first;
    return output_write(((struct row_encoder *)sink)->output, bytes, size, err);
}

/* A line ends after every `width` elements. */
static bool write_rows(const struct table_writer *writer, const struct result *tensor,
                       int64_t width, struct error *err)
{
    struct row_encoder encoder = {
        {writer->output->name, .ordered = true, .encode = encode_run,
         .encoded_size = cell_room(tensor->dtype), .write = append_run},
        writer->output,
        writer->separator,
        tensor->dtype,
        width,
    };
    int64_t count = shape_count(&tensor->shape);
    struct producer *producer = writer->writing->producer;
    if (count == 0)
        return true;
    if (!tensor->elements || count > DIRECT_COUNT)
        return producer_pour(producer, tensor, &encoder.sink, err);
    char *room = output_room(writer->output, (size_t)count * encoder.sink.encoded_size, err);
    if (room)
        output_advance(writer->output, encode_run(&encoder.sink, 0, count, tensor->elements, room));
    return room != NULL;
}

static struct column_label label_of(const char *key, int64_t index)
{
    struct column_label label;
    if (key)
        snprintf(label.text, sizeof label.text, "the field '%s'",
                 sheet_excerpt(key, key + strlen(key)).text);
    else
        snprintf(label.text, sizeof label.text, "item %" PRId64, index);
    return label;
}

/* `what` names the result or its part, which may have up to `rank` axes. */
static bool check_tensor(const struct table_writer *writer, const struct result *result,
                         const char *what, int rank, struct error *err)
{
    static const char *const kinds[] = {
        [RESULT_RAGGED] = "ragged, or has missing values",
        [RESULT_LIST] = "a list",
        [RESULT_RECORD] = "a record",
        [RESULT_STRING] = "a string",
        [RESULT_NULL] = "null",
    };
    const char *name = writer->output->name;
    if (result->kind == RESULT_TENSOR) {
        if (result->shape.rank <= rank)
            return true;
        error_set(err, "%s: a table has two axes, and %s has the shape %s", name, what,
                  shape_text(&result->shape).text);
        return error_hint(err, rank > 1 ? "reshape it, as in reshape(x, [len(x), -1])"
                                        : "to write one file for each item or field, put {} in "
                                          "the path, as in -o 'part-{}.csv'");
    }
    error_set(err, "%s: a table holds rows of numbers, and %s is %s", name, what,
              kinds[result->kind]);
    return error_hint(err, result->kind == RESULT_RAGGED || result->kind == RESULT_NULL
                               ? "dense(x) pads the lists, fill_none(x, nan) replaces what is "
                                 "missing, and --to json keeps both"
                               : "--to json holds anything");
}

/* Takes a row of a list or a column of a record. One that is a list is given a shape too. All have
 * the shape of the first. */
static bool take_item(const struct table_writer *writer, const struct result *parent, int64_t index,
                      struct shape *shape, struct result *item, struct error *err)
{
    struct producer *producer = writer->writing->producer;
    if (!producer->item(producer, parent, index, item, err))
        return false;
    struct column_label label = label_of(parent->kind == RESULT_RECORD ? item->key : NULL, index);
    if (item->kind == RESULT_LIST)
        item->shape = (struct shape){1, {item->count}};
    else if (parent->kind == RESULT_RECORD && item->kind == RESULT_RAGGED &&
             item->nesting->rank == 1)
        item->shape = (struct shape){1, {item->nesting->axes[0].count}};
    else if (!check_tensor(writer, item, label.text, 1, err))
        return false;
    if (index == 0)
        *shape = item->shape;
    if (shape_equal(shape, &item->shape))
        return true;
    error_set(err, "%s: a table is rectangular, but %s has the shape %s, and the first %s",
              writer->output->name, label.text, shape_text(&item->shape).text,
              shape_text(shape).text);
    return error_hint(err, parent->kind == RESULT_RECORD
                               ? "to write one file for each field, put {} in the path"
                               : "dense(x) pads the items; {} in the path writes a file for each");
}

static bool take_scalar(const struct table_writer *writer, const struct result *list, int64_t index,
                        struct result *item, struct error *err)
{
    struct producer *producer = writer->writing->producer;
    char what[sizeof(struct column_label) + sizeof "a part of "];
    snprintf(what, sizeof what, "a part of %s", list->key ? label_of(list->key, 0).text : "a row");
    return producer->item(producer, list, index, item, err) &&
           check_tensor(writer, item, what, 0, err);
}

static bool write_row(const struct table_writer *writer, const struct result *row,
                      struct error *err)
{
    if (row->kind == RESULT_TENSOR)
        return write_rows(writer, row, shape_count(&row->shape), err);
    struct result item;
    for (int64_t i = 0; i < row->count; i++)
        if (!take_scalar(writer, row, i, &item, err) ||
            !write_rows(writer, &item, row->count - i, err))
            return false;
    return true;
}

static bool write_list(const struct table_writer *writer, const struct result *list,
                       struct error *err)
{
    struct shape shape;
    struct result row;
    for (int64_t i = 0; i < list->count; i++)
        if (!take_item(writer, list, i, &shape, &row, err) || !write_row(writer, &row, err))
            return false;
    return true;
}

/* What a row of names is like as a whole. */
struct naming {
    bool is_all; /* one name is all of the table, so nothing shows that a space is no separator */
    bool has_clear; /* some name can be nothing else, and so shows what the others are */
};

/* Whether a reader would take the bare name for a value, a comment, JSON, several cells or a
 * signature. */
static bool needs_quotes(const struct sheet_cell *name, struct naming naming)
{
    return (naming.is_all && strchr(name->start, ' ')) || strpbrk(name->start, ",;\t\"\r\n#") ||
           strchr(" [{\xef", *name->start) || name->end[-1] == ' ' ||
           !(entry_is_name(name, '.') || (naming.has_clear && entry_is_doubtful(name, '.'))) ||
           detect_has_signature(name->start, (size_t)(name->end - name->start));
}

static bool write_name(struct output *output, const char *name, struct naming naming,
                       struct error *err)
{
    static const char padding[DECIMAL_WORD_DIGITS + 1];
    struct buffer text = {.budget = output->arena->budget};
    bool ok = buffer_append(&text, "'", entry_is_formula(name), err) &&
              buffer_append(&text, name, strlen(name), err) &&
              buffer_append(&text, padding, sizeof padding, err);
    char *room = ok ? output_room(output, 2 * text.size, err) : NULL, *at = room;
    if (room) {
        struct sheet_cell cell = {.start = text.bytes, .end = text.bytes + strlen(text.bytes)};
        const char *quote = needs_quotes(&cell, naming) ? "\"" : "";
        at = stpcpy(at, quote);
        for (const char *each = cell.start; each < cell.end; each++)
            at = mempcpy(stpcpy(at, *each == '"' ? "\"" : ""), each, 1);
        output_advance(output, (size_t)(stpcpy(at, quote) - room));
    }
    buffer_free(&text);
    return room != NULL;
}

static size_t encode_block(const void *context, int64_t number, char *bytes)
{
    const struct written_columns columns = *(const struct written_columns *)context;
    int64_t first = number * columns.block_rows;
    char *at = bytes;
    for (int64_t row = first; row < size_min(first + columns.block_rows, columns.rows); row++) {
        for (int64_t i = 0; i < columns.count; i++) {
            const struct written_column *column = &columns.each[i];
            /* A row of empty cells could be taken for a spacer. */
            at = column->present && !column->present[row] ? stpcpy(at, "NA")
                 : column->items
                     ? write_element(at, column->items[row].dtype, column->items[row].elements, 0)
                     : write_element(at, column->dtype, column->elements, row);
            *at++ = columns.separator;
        }
        at[-1] = '\n';
    }
    return (size_t)(at - bytes);
}

/* A row takes an element from each column, so they are all computed into memory first. */
static bool hold_tensor(const struct table_writer *writer, const struct result *tensor,
                        struct arena *scratch, struct written_column *column, struct error *err)
{
    struct producer *producer = writer->writing->producer;
    *column = (struct written_column){
        tensor->key, tensor->elements, tensor->dtype,
        .present = tensor->kind == RESULT_RAGGED ? tensor->nesting->axes[0].present : NULL};
    if (tensor->elements)
        return true;
    size_t count = (size_t)shape_count(&tensor->shape);
    struct sink sink = {"memory",
                        .memory = arena_alloc(scratch, count, dtype_size(tensor->dtype), err)};
    column->elements = sink.memory;
    return sink.memory && producer_pour(producer, tensor, &sink, err);
}

static bool take_column(const struct table_writer *writer, const struct result *field,
                        struct arena *scratch, struct written_column *column, struct error *err)
{
    if (!*field->key) {
        error_set(err, "%s: a column with an empty name would be read as an index",
                  writer->output->name);
        return error_hint(err, "give the field a name");
    }
    if (field->kind != RESULT_LIST)
        return hold_tensor(writer, field, scratch, column, err);
    /* The widest dtype has room for any item. */
    *column = (struct written_column){field->key, .dtype = DTYPE_C128};
    column->items = arena_alloc(scratch, (size_t)field->count, sizeof *column->items, err);
    struct result item;
    for (int64_t i = 0; column->items && i < field->count; i++)
        if (!take_scalar(writer, field, i, &item, err) ||
            !hold_tensor(writer, &item, scratch, &column->items[i], err))
            return false;
    return column->items != NULL;
}

/* Only the start of a name is read, because it lacks the padding that scanners need. */
static bool is_clear_name(const char *name)
{
    char text[SHEET_EXCERPT_SIZE + DECIMAL_WORD_DIGITS] = {0};
    char *end = stpncpy(text, name, SHEET_EXCERPT_SIZE - 1);
    return entry_is_name(&(struct sheet_cell){.start = text, .end = end}, '.');
}

/* An index has an empty name, as pandas writes it. */
static bool write_names(const struct table_writer *writer, const struct written_columns *columns,
                        bool has_index, struct error *err)
{
    struct naming naming = {.is_all = columns->count == 1 && columns->rows == 0};
    for (int64_t i = has_index; i < columns->count; i++)
        naming.has_clear |= is_clear_name(columns->each[i].name);
    for (int64_t i = 0; i < columns->count; i++) {
        char after = i + 1 < columns->count ? writer->separator : '\n';
        if ((i >= has_index && !write_name(writer->output, columns->each[i].name, naming, err)) ||
            !output_write(writer->output, &after, 1, err))
            return false;
    }
    return true;
}

static bool write_record(const struct table_writer *writer, const struct result *record,
                         struct arena *scratch, struct error *err)
{
    struct written_columns columns = {.separator = writer->separator, .count = record->count};
    struct shape shape = {0};
    size_t row_room = 0;
    if (record->count == 0)
        return true;
    if (!(columns.each = arena_alloc(scratch, (size_t)record->count, sizeof *columns.each, err)))
        return false;
    for (int64_t i = 0; i < record->count; i++) {
        struct result field;
        if (!take_item(writer, record, i, &shape, &field, err) ||
            !take_column(writer, &field, scratch, &columns.each[i], err))
            return false;
        row_room += cell_room(columns.each[i].dtype);
    }
    columns.rows = shape_count(&shape);
    if (!write_names(writer, &columns, record->has_index, err))
        return false;
    columns.block_rows = size_clamp(BLOCK_CELLS / columns.count, 1, columns.rows);
    struct block_text text = {size_divide_up(columns.rows, columns.block_rows),
                              (size_t)columns.block_rows * row_room, encode_block, &columns};
    return blocks_write(writer->output, &text, writer->writing->threads, err);
}

static bool write_table(const struct table_writer *writer, const struct result *result,
                        struct error *err)
{
    if (result->kind == RESULT_LIST)
        return write_list(writer, result, err);
    if (result->kind != RESULT_RECORD)
        return check_tensor(writer, result, "the result", 2, err) &&
               write_rows(writer, result, result->shape.rank == 2 ? result->shape.extent[1] : 1,
                          err);
    struct arena scratch = {.budget = writer->output->arena->budget};
    bool ok = write_record(writer, result, &scratch, err);
    arena_release(&scratch);
    return ok;
}

bool table_write_csv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err)
{
    return write_table(&(struct table_writer){output, writing, ','}, result, err);
}

bool table_write_tsv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err)
{
    return write_table(&(struct table_writer){output, writing, '\t'}, result, err);
}
