/* Writing a table: a vector or a matrix, a list of rows, or a record of columns. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/blocks.h"
#include "io/buffer.h"
#include "io/number/numeral.h"
#include "io/table/entry.h"
#include "io/table/quoting.h"
#include "io/table/table.h"

enum {
    BLOCK_SIZE = 512 << 10,
    DIRECT_COUNT = 4096 /* up to this many elements in memory are not worth the threads */
};

struct table_writer {
    struct output *output;
    const struct writing *writing;
    char separator;
    struct arena *scratch;
    struct pager *pager;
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
    const char **cells;  /* of text, by code; in an item, its one */
    const char *missing; /* the cell for what is not present */
    size_t room;         /* for any cell, with the separator */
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

/* A string or null that is a cell by itself. NULL with `err` set. */
static const char *spell_item(const struct table_writer *writer, const struct result *item,
                              struct setting setting, struct error *err)
{
    if (item->kind == RESULT_NULL)
        return "NA";
    setting.has_text = quoting_is_text(item->text);
    return quoting_spell(writer->scratch, item->text, setting, err);
}

static bool is_cell(const struct result *item)
{
    return item->kind == RESULT_STRING || item->kind == RESULT_NULL;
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
    error_set(err, "%s: a table holds rows of numbers and text, and %s is %s", name, what,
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
    if (item->dictionary && item->shape.rank > 1)
        return check_tensor(writer, &(struct result){.shape = item->shape}, label.text, 1, err);
    if (item->kind == RESULT_LIST)
        item->shape = (struct shape){1, {item->count}};
    else if (parent->kind == RESULT_RECORD && item->kind == RESULT_RAGGED &&
             item->nesting->rank == 1)
        item->shape = (struct shape){1, {item->nesting->axes[0].count}};
    else if (is_cell(item))
        item->shape = (struct shape){0};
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
           (is_cell(item) || check_tensor(writer, item, what, 0, err));
}

/* It is the first of the `left` that its row still has, of `width`. */
static bool write_scalar(const struct table_writer *writer, const struct result *item, int64_t left,
                         int64_t width, struct error *err)
{
    if (!is_cell(item))
        return write_rows(writer, item, left, err);
    const char *cell = spell_item(
        writer, item,
        (struct setting){writer->separator, width == 1, left == width, .is_bare = true}, err);
    return cell && output_print(writer->output, cell, err) &&
           output_write(writer->output, left > 1 ? &writer->separator : "\n", 1, err);
}

static bool write_row(const struct table_writer *writer, const struct result *row,
                      struct error *err)
{
    if (row->kind == RESULT_TENSOR)
        return write_rows(writer, row, shape_count(&row->shape), err);
    if (is_cell(row))
        return write_scalar(writer, row, 1, 1, err);
    struct result item;
    for (int64_t i = 0; i < row->count; i++)
        if (!take_scalar(writer, row, i, &item, err) ||
            !write_scalar(writer, &item, row->count - i, row->count, err))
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

static inline char *write_cell(char *at, const struct written_column *column, int64_t row)
{
    /* A row of empty cells could be taken for a spacer, but among text NA would be text. */
    if (column->present && !column->present[row])
        return stpcpy(at, column->missing);
    if (column->cells)
        return stpcpy(
            at, column->cells[column->elements ? ((const int32_t *)column->elements)[row] : 0]);
    return write_element(at, column->dtype, column->elements, row);
}

static size_t encode_block(const void *context, int64_t number, char *bytes)
{
    const struct written_columns columns = *(const struct written_columns *)context;
    int64_t first = number * columns.block_rows;
    char *at = bytes;
    for (int64_t row = first; row < size_min(first + columns.block_rows, columns.rows); row++) {
        for (int64_t i = 0; i < columns.count; i++) {
            const struct written_column *column = &columns.each[i];
            at = column->items ? write_cell(at, &column->items[row], 0)
                               : write_cell(at, column, row);
            *at++ = columns.separator;
        }
        at[-1] = '\n';
    }
    return (size_t)(at - bytes);
}

/* A row takes an element from each column, so they are all computed first. */
static bool hold_tensor(const struct table_writer *writer, const struct result *tensor,
                        struct written_column *column, struct error *err)
{
    struct producer *producer = writer->writing->producer;
    *column = (struct written_column){
        tensor->key,     tensor->elements,
        tensor->dtype,   .present = tensor->nesting ? tensor->nesting->axes[0].present : NULL,
        .missing = "NA", .room = cell_room(tensor->dtype)};
    if (tensor->elements)
        return true;
    size_t size = (size_t)shape_count(&tensor->shape) * dtype_size(tensor->dtype);
    struct sink sink = {"memory", .memory = pager_is_needed(writer->pager, size)
                                                ? pager_alloc(writer->pager, size, err)
                                                : arena_alloc(writer->scratch, size, 1, err)};
    column->elements = sink.memory;
    return sink.memory && producer_pour(producer, tensor, &sink, err);
}

/* Spells each word that the column has. */
static bool hold_text(const struct table_writer *writer, const struct result *text,
                      struct setting setting, struct written_column *column, struct error *err)
{
    const struct dictionary *dictionary = text->dictionary;
    const char **cells =
        arena_alloc(writer->scratch, (size_t)dictionary->count, sizeof *cells, err);
    if (!cells || !hold_tensor(writer, text, column, err))
        return false;
    const int32_t *codes = (const int32_t *)column->elements;
    for (int64_t row = 0; row < text->count; row++)
        if (!column->present || column->present[row])
            cells[codes[row]] = dictionary->words[codes[row]];
    for (int64_t i = 0; !setting.has_text && i < dictionary->count; i++)
        setting.has_text = cells[i] && quoting_is_text(cells[i]);
    for (int64_t i = 0; i < dictionary->count; i++) {
        if (cells[i] && !(cells[i] = quoting_spell(writer->scratch, cells[i], setting, err)))
            return false;
        column->room =
            cells[i] && strlen(cells[i]) >= column->room ? strlen(cells[i]) + 1 : column->room;
    }
    column->cells = cells;
    column->missing = setting.is_alone ? "\"\"" : "";
    return true;
}

static bool hold_scalar(const struct table_writer *writer, const struct result *item,
                        struct setting setting, struct written_column *column, struct error *err)
{
    if (!is_cell(item))
        return hold_tensor(writer, item, column, err);
    const char *cell = spell_item(writer, item, setting, err);
    *column = (struct written_column){
        item->key, .cells = cell ? arena_copy(writer->scratch, &cell, sizeof cell, err) : NULL,
        .room = cell ? strlen(cell) + 1 : 0};
    return column->cells != NULL;
}

static bool take_column(const struct table_writer *writer, const struct result *field,
                        struct setting setting, struct written_column *column, struct error *err)
{
    if (!*field->key) {
        error_set(err, "%s: a column with an empty name would be read as an index",
                  writer->output->name);
        return error_hint(err, "give the field a name");
    }
    if (field->dictionary)
        return hold_text(writer, field, setting, column, err);
    if (field->kind != RESULT_LIST)
        return hold_scalar(writer, field, setting, column, err);
    *column = (struct written_column){field->key};
    column->items = arena_alloc(writer->scratch, (size_t)field->count, sizeof *column->items, err);
    struct result item;
    for (int64_t i = 0; column->items && i < field->count; i++) {
        if (!take_scalar(writer, field, i, &item, err) ||
            !hold_scalar(writer, &item, setting, &column->items[i], err))
            return false;
        column->room = column->items[i].room > column->room ? column->items[i].room : column->room;
    }
    return column->items != NULL;
}

/* An index has an empty name, as pandas writes it. */
static bool write_names(const struct table_writer *writer, const struct written_columns *columns,
                        bool has_index, struct error *err)
{
    struct naming naming = {.is_all = columns->count == 1 && columns->rows == 0};
    for (int64_t i = has_index; i < columns->count; i++)
        naming.has_clear |= quoting_is_clear(columns->each[i].name);
    for (int64_t i = 0; i < columns->count; i++) {
        char after = i + 1 < columns->count ? writer->separator : '\n';
        if ((i >= has_index &&
             !quoting_write_name(writer->output, columns->each[i].name, naming, err)) ||
            !output_write(writer->output, &after, 1, err))
            return false;
    }
    return true;
}

static bool write_columns(const struct table_writer *writer, struct written_columns *columns,
                          struct error *err)
{
    size_t row_room = 0;
    for (int64_t i = 0; i < columns->count; i++)
        row_room += columns->each[i].room;
    if (columns->rows == 0 || row_room == 0)
        return true;
    columns->block_rows = size_clamp(BLOCK_SIZE / (int64_t)row_room, 1, columns->rows);
    struct block_text text = {size_divide_up(columns->rows, columns->block_rows),
                              (size_t)columns->block_rows * row_room, encode_block, columns};
    return blocks_write(writer->output, &text, writer->writing->threads, err);
}

static bool write_record(const struct table_writer *writer, const struct result *record,
                         struct error *err)
{
    struct written_columns columns = {.separator = writer->separator, .count = record->count};
    struct shape shape = {0};
    if (record->count == 0)
        return true;
    if (!(columns.each =
              arena_alloc(writer->scratch, (size_t)record->count, sizeof *columns.each, err)))
        return false;
    for (int64_t i = 0; i < record->count; i++) {
        struct result field;
        if (!take_item(writer, record, i, &shape, &field, err) ||
            !take_column(writer, &field,
                         (struct setting){writer->separator, record->count == 1, i == 0},
                         &columns.each[i], err))
            return false;
    }
    columns.rows = shape_count(&shape);
    if (!writer->writing->omits_names && !write_names(writer, &columns, record->has_index, err))
        return false;
    return write_columns(writer, &columns, err);
}

static bool write_text(const struct table_writer *writer, const struct result *text,
                       struct error *err)
{
    struct written_column column;
    struct written_columns columns = {writer->separator, 1, text->count, .each = &column};
    return hold_text(writer, text, (struct setting){writer->separator, true, true, true}, &column,
                     err) &&
           write_columns(writer, &columns, err);
}

static bool write_any(const struct table_writer *writer, const struct result *result,
                      struct error *err)
{
    if (result->dictionary && result->shape.rank == 1)
        return write_text(writer, result, err);
    if (result->kind == RESULT_LIST || result->kind == RESULT_RECORD)
        return (result->kind == RESULT_LIST ? write_list : write_record)(writer, result, err);
    if (result->kind == RESULT_STRING)
        return write_row(writer, result, err);
    return check_tensor(writer, result, "the result", 2, err) &&
           write_rows(writer, result, result->shape.rank == 2 ? result->shape.extent[1] : 1, err);
}

static bool write_table(struct output *output, const struct result *result,
                        const struct writing *writing, char separator, struct error *err)
{
    struct arena scratch = {.budget = output->arena->budget};
    struct pager pager;
    bool ok = pager_init(&pager, &scratch, err) &&
              write_any(&(struct table_writer){output, writing, separator, &scratch, &pager},
                        result, err);
    arena_release(&scratch);
    return ok;
}

bool table_write_csv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err)
{
    return write_table(output, result, writing, ',', err);
}

bool table_write_tsv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err)
{
    return write_table(output, result, writing, '\t', err);
}
