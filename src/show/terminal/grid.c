/* The elements of one tensor in aligned rows and columns. */
#include "show/terminal/grid.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "show/terminal/cell.h"

enum {
    SLAB_ROWS = 4, /* of each matrix in a tensor of higher rank */
    OUTER_KEPT = 4 /* along each axis before those of the matrix */
};

/* A tensor as rows: its last axis runs across, or for a vector down. */
struct grid {
    const struct shape *shape;
    struct shape kept;
    struct terminal_cell *cells;
    int row_axes;
    int64_t rows, columns, all_columns;

    int64_t shown; /* of the columns, taken from both ends */
    int whole[CELLS_ACROSS_MAX], rest[CELLS_ACROSS_MAX];
    int index_width[RANK_MAX], label_width;
};

/* Whether positions are left out just before number `i`, which may be `kept`. */
static bool follows_gap(int64_t i, int64_t kept, int64_t extent)
{
    return kept < extent && i == (kept + 1) / 2;
}

static struct shape choose_kept(const struct shape *shape, int rows)
{
    struct shape kept = *shape;
    int last = shape->rank - 1;
    if (last < 0)
        return kept;
    kept.extent[last] = size_min(shape->extent[last], CELLS_ACROSS_MAX);
    bool has_slabs = shape_count_between(shape, 0, last - 1) > 1;
    bool all_fit = shape_count_between(shape, 0, last) <= rows;
    int64_t left = rows;
    for (int axis = last - 1; axis >= 0 && !all_fit; axis--) {
        int64_t most = axis < last - 1 ? OUTER_KEPT : has_slabs ? SLAB_ROWS : rows;
        /* Leave room for both ends of the next axis out. */
        if (axis > 0 && axis < last - 1 && left < 2 * most)
            most = 2;
        kept.extent[axis] = size_clamp(size_min(most, left), 1, shape->extent[axis]);
        /* An ellipsis takes as much room as the one row that it would stand for. */
        if (axis == last - 1 && kept.extent[axis] == shape->extent[axis] - 1)
            kept.extent[axis]++;
        left /= kept.extent[axis];
    }
    return kept;
}

/* The number in C order of the element that a cell shows. */
static int64_t element_of(const struct grid *grid, int64_t cell)
{
    int64_t element = 0, stride = 1;
    for (int axis = grid->kept.rank; axis-- > 0; stride *= grid->shape->extent[axis]) {
        int64_t kept = grid->kept.extent[axis];
        element += cell_edge_position(cell % kept, kept, grid->shape->extent[axis]) * stride;
        cell /= kept;
    }
    return element;
}

static bool fill_cells(struct grid *grid, const struct result *tensor, struct producer *producer,
                       struct arena *scratch, struct error *err)
{
    size_t count = (size_t)shape_count(&grid->kept), size = dtype_size(tensor->dtype);
    grid->cells = arena_alloc(scratch, count, sizeof *grid->cells, err);
    if (!grid->cells)
        return false;
    if (tensor->kind == RESULT_RAGGED) {
        for (size_t i = 0; i < count; i++)
            cell_format_ragged(&grid->cells[i], tensor, element_of(grid, (int64_t)i));
        return true;
    }
    const char *elements = tensor->elements;
    if (!elements || !shape_equal(&grid->kept, &tensor->shape)) {
        char *edges = arena_alloc(scratch, count, size, err);
        if (!edges || !producer->edges(producer, tensor, &grid->kept, edges, err))
            return false;
        elements = edges;
    }
    for (size_t i = 0; i < count; i++)
        cell_format(&grid->cells[i], tensor->dtype, elements + i * size);
    return true;
}

/* Makes rows of the first `row_axes` axes, and measures the columns and the row labels. */
static void arrange(struct grid *grid, int row_axes)
{
    int rank = grid->kept.rank;
    grid->row_axes = row_axes;
    grid->rows = shape_count_between(&grid->kept, 0, row_axes);
    grid->shown = grid->columns = shape_count_between(&grid->kept, row_axes, rank);
    grid->all_columns = shape_count_between(grid->shape, row_axes, rank);
    for (int64_t column = 0; column < grid->columns; column++) {
        grid->whole[column] = grid->rest[column] = 0;
        for (int64_t row = 0; row < grid->rows; row++) {
            const struct terminal_cell *cell = &grid->cells[row * grid->columns + column];
            grid->whole[column] = (int)size_max(grid->whole[column], cell->whole);
            grid->rest[column] = (int)size_max(grid->rest[column], cell->rest);
        }
    }
    grid->label_width = row_axes > 0 ? LINE_GAP : 0;
    for (int axis = 0; axis < row_axes; axis++) {
        grid->index_width[axis] = snprintf(NULL, 0, "%" PRId64, grid->shape->extent[axis] - 1);
        grid->label_width += grid->index_width[axis] + (int)strlen(", ");
    }
}

static int64_t row_width(const struct grid *grid)
{
    int64_t width = grid->shown < grid->all_columns ? LINE_ELLIPSIS_WIDTH : -LINE_GAP;
    for (int64_t i = 0; i < grid->shown; i++) {
        int64_t column = cell_edge_position(i, grid->shown, grid->columns);
        width += grid->whole[column] + grid->rest[column] + LINE_GAP;
    }
    return width;
}

/* Drops columns from the middle until the rows fit, and returns whether they do. */
static bool fit(struct grid *grid, int width)
{
    while (grid->shown > 1 && row_width(grid) > width)
        grid->shown--;
    return row_width(grid) <= width;
}

static void add_row(struct line *line, const struct grid *grid, int64_t row, int at)
{
    for (int64_t i = 0; i <= grid->shown; i++) {
        if (follows_gap(i, grid->shown, grid->all_columns)) {
            line_pad_to(line, at);
            line_add(line, LINE_ELLIPSIS);
            at += LINE_ELLIPSIS_WIDTH + LINE_GAP;
        }
        if (i == grid->shown)
            break;
        int64_t column = cell_edge_position(i, grid->shown, grid->columns);
        const struct terminal_cell *cell = &grid->cells[row * grid->columns + column];
        line_pad_to(line, at + grid->whole[column] - cell->whole);
        line_add(line, cell->text);
        at += grid->whole[column] + grid->rest[column] + LINE_GAP;
    }
}

static void add_label(struct line *line, const struct grid *grid, const int64_t index[])
{
    int64_t position[RANK_MAX];
    for (int axis = 0; axis < grid->row_axes; axis++)
        position[axis] =
            cell_edge_position(index[axis], grid->kept.extent[axis], grid->shape->extent[axis]);
    line_add_index(line, position, grid->index_width, grid->row_axes);
}

/* Steps to the next row, and writes what stands between: a mark for rows that are left out, and a
 * blank line between matrices. */
static bool advance(struct line *line, const struct grid *grid, int64_t index[], int indent,
                    struct error *err)
{
    bool has_gap = false;
    int axis = grid->row_axes - 1;
    for (; axis >= 0; axis--) {
        has_gap |= follows_gap(++index[axis], grid->kept.extent[axis], grid->shape->extent[axis]);
        if (index[axis] < grid->kept.extent[axis])
            break;
        index[axis] = 0;
    }
    if (has_gap)
        return line_write_gap(line, indent, err);
    bool ends_slab =
        axis >= 0 && axis < grid->row_axes - 1 && grid->kept.extent[grid->row_axes - 1] > 1;
    return !ends_slab || line_end(line, err);
}

static bool write_rows(struct line *line, struct grid *grid, int indent, struct error *err)
{
    /* The values matter more than their labels. */
    bool labelled = fit(grid, line->columns - indent - grid->label_width);
    if (!labelled) {
        grid->shown = grid->columns;
        if (!fit(grid, line->columns - indent))
            indent = 0;
    }
    int64_t index[RANK_MAX] = {0};
    for (int64_t row = 0; row < grid->rows; row++) {
        line_pad_to(line, indent);
        if (labelled)
            add_label(line, grid, index);
        add_row(line, grid, row, indent + (labelled ? grid->label_width : 0));
        if (!line_end(line, err) || !advance(line, grid, index, indent, err))
            return false;
    }
    return true;
}

/* Keeps only `rows` of a vector's cells, to be shown one on each line. */
static void stand_up(struct grid *grid, int64_t rows)
{
    int64_t count = grid->kept.extent[0];
    if (count <= rows + 1)
        rows = count;
    for (int64_t i = 0; i < rows; i++)
        grid->cells[i] = grid->cells[cell_edge_position(i, rows, count)];
    grid->kept.extent[0] = rows;
    arrange(grid, 1);
}

static bool write_cells(struct line *line, struct grid *grid, struct grid_room room,
                        struct error *err)
{
    int rank = grid->kept.rank;
    arrange(grid, rank > 0 ? rank - 1 : 0);
    if (rank <= 1 && room.beside && fit(grid, line->columns - room.beside) &&
        grid->shown >= size_min(2, grid->columns)) {
        add_row(line, grid, 0, room.beside);
        return line_end(line, err);
    }
    grid->shown = grid->columns;
    if (rank == 1 && !room.beside &&
        (grid->columns < grid->all_columns || row_width(grid) > line->columns - room.indent))
        stand_up(grid, room.rows);
    return line_end(line, err) && write_rows(line, grid, room.indent, err);
}

bool grid_write(struct line *line, const struct result *tensor, const struct shape *shape,
                struct grid_room room, const struct writing *writing, struct error *err)
{
    if (shape_count(shape) == 0)
        return line_end(line, err);
    struct arena scratch = {.budget = writing->arena->budget};
    struct grid grid = {.shape = shape, .kept = choose_kept(shape, room.rows)};
    bool ok = fill_cells(&grid, tensor, writing->producer, &scratch, err) &&
              write_cells(line, &grid, room, err);
    arena_release(&scratch);
    return ok;
}
