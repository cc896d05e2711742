/* Laying the listing out. */
#include "cli/listing.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "cli/metadata.h"
#include "cli/object.h"
#include "cli/report.h"
#include "cli/spell.h"

enum listing_column {
    COLUMN_FILE,
    COLUMN_NAME,
    COLUMN_DTYPE,
    COLUMN_SHAPE,
    COLUMN_BYTES,
    COLUMN_MIN,
    COLUMN_MAX,
    COLUMN_MEAN,
    COLUMN_STD,
    COLUMN_NAN,
    COLUMN_INF,
    COLUMN_ZEROS,
    COLUMN_HISTOGRAM,
    COLUMN_COUNT
};

/* A name that is wider does not push the other rows along. */
enum { ALIGNED_WIDTH_MAX = 80 };

static const char *const titles[COLUMN_COUNT] = {"file", "name",  "dtype",    "shape", "bytes",
                                                 "min",  "max",   "mean",     "std",   "nan",
                                                 "inf",  "zeros", "histogram"};

/* The element in a column of numbers, or NULL if the row has none there. */
static const void *number_in(const struct listing_row *row, enum listing_column column,
                             enum dtype *dtype)
{
    const struct summary *s = &row->summary;
    const void *numbers[COLUMN_COUNT] = {[COLUMN_BYTES] = &row->bytes,
                                         s->min,
                                         s->max,
                                         &s->mean,
                                         &s->std,
                                         &s->nan,
                                         &s->inf,
                                         &s->zeros};
    bool of_finite = column >= COLUMN_MIN && column <= COLUMN_STD;
    *dtype = !of_finite ? DTYPE_I64 : column <= COLUMN_MAX ? s->dtype : DTYPE_F64;
    return row->problem || row->is_text || (of_finite && s->finite == 0) ? NULL : numbers[column];
}

static enum listing_column end_of(const struct listing *listing)
{
    return listing->with_bins ? COLUMN_COUNT : listing->with_stats ? COLUMN_HISTOGRAM : COLUMN_MIN;
}

static bool add_metadata(cJSON *object, const struct metadata *metadata)
{
    if (metadata->problem)
        return object_add_text(object, "metadata_problem", metadata->problem);
    struct error ignored;
    cJSON *inner = cJSON_CreateObject();
    for (const struct metadata_entry *entry = metadata->entries;
         inner && entry < metadata->entries + metadata->count; entry++)
        inner =
            object_append(inner, entry->key, metadata_json(entry, LISTING_ELEMENTS_MAX, &ignored));
    if (cJSON_AddItemToObject(object, "metadata", inner))
        return true;
    cJSON_Delete(inner);
    return false;
}

bool listing_print_json(const struct listing *listing, const struct listing_row *row,
                        struct error *err)
{
    cJSON *object = cJSON_CreateObject();
    bool complete =
        object_add_text(object, titles[COLUMN_FILE], row->file) &&
        object_add_text(object, titles[COLUMN_NAME], row->name) &&
        object_add_text(object, titles[COLUMN_DTYPE], row->dtype) &&
        object_add_integers(object, titles[COLUMN_SHAPE], row->shape ? row->shape->extent : NULL,
                            row->shape ? row->shape->rank : 0);
    for (enum listing_column column = COLUMN_BYTES; complete && column < end_of(listing);
         column++) {
        enum dtype dtype;
        const void *number = number_in(row, column, &dtype);
        complete = object_add_element(object, titles[column], dtype, number);
    }
    complete =
        complete && (!row->stored_type || object_add_text(object, "stored", row->stored_type));
    complete = complete &&
               (!listing->with_digests ||
                object_add_text(object, "digest", *row->digest.text ? row->digest.text : NULL));
    complete = complete && (!row->metadata || add_metadata(object, row->metadata));
    return object_print_line(
        object, complete && (!row->problem || object_add_text(object, "problem", row->problem)),
        err);
}

static void write_shape(char *at, const struct shape *shape)
{
    at = stpcpy(at, "(");
    for (int axis = 0; axis < shape->rank; axis++) {
        at = stpcpy(at, axis > 0 ? ", " : "");
        at += shape->extent[axis] == LENGTH_VARIES ? sprintf(at, "var")
                                                   : sprintf(at, "%" PRId64, shape->extent[axis]);
    }
    stpcpy(at, shape->rank == 1 ? ",)" : ")");
}

/* A bin that holds anything shows, however small it is beside the highest. */
static void write_bins(char *at, const int64_t *bins)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t highest = 1, tallest = COUNT_OF(bars) - 1;
    for (int i = 0; i < SUMMARY_BINS; i++)
        highest = size_max(highest, bins[i]);
    for (int i = 0; i < SUMMARY_BINS; i++)
        at = stpcpy(at, bars[(int)ceil((double)bins[i] / (double)highest * (double)tallest)]);
}

/* `row` is NULL for the titles. */
static const char *cell(const struct listing_row *row, enum listing_column column,
                        struct shape_text *room)
{
    if (!row)
        return titles[column];
    if (column <= COLUMN_NAME)
        return column == COLUMN_FILE ? row->file : row->name;
    if (row->stored_type && column == COLUMN_DTYPE) {
        snprintf(room->text, sizeof room->text, "%s (%s)", row->dtype, row->stored_type);
        return room->text;
    }
    if (row->problem || column == COLUMN_DTYPE)
        return row->problem ? "" : row->dtype;
    enum dtype dtype;
    const void *number = number_in(row, column, &dtype);
    if (column == COLUMN_SHAPE)
        write_shape(room->text, row->shape);
    else if (column == COLUMN_HISTOGRAM)
        write_bins(room->text, row->summary.bins);
    else if (number && dtype_is_float(dtype))
        snprintf(room->text, sizeof room->text, "%g",
                 strtod(spell_element(dtype, number).text, NULL));
    else
        snprintf(room->text, sizeof room->text, "%s",
                 number ? spell_element(dtype, number).text : "-");
    return room->text;
}

static void print_row(const struct listing *listing, const struct listing_row *row,
                      const int *widths)
{
    enum listing_column end = end_of(listing);
    int owed = 0;
    for (enum listing_column column = 0; column < end; column++) {
        struct shape_text room;
        bool ends = row && row->problem && column == COLUMN_DTYPE;
        const char *text = ends ? row->problem : cell(row, column, &room);
        int slack = (int)size_max(widths[column] - report_width(text), 0);
        bool is_number = column >= COLUMN_BYTES && column <= COLUMN_ZEROS;
        if (widths[column] == 0)
            continue;
        printf("%*s", owed + (is_number ? slack : 0), "");
        report_text(stdout, text);
        owed = (is_number ? 0 : slack) + 2;
        if (ends)
            break;
    }
    if (listing->with_digests && !(row && row->problem))
        printf("%*s%s", owed, "", row ? row->digest.text : "digest");
    putchar('\n');
}

static void print_metadata(const struct listing_row *row, bool with_file)
{
    const struct metadata *metadata = row->metadata;
    fputs(with_file ? "\nmetadata of " : "\nmetadata", stdout);
    report_text(stdout, with_file ? row->file : "");
    fputs(metadata->problem ? ": " : ":", stdout);
    report_text(stdout, metadata->problem ? metadata->problem : "");
    for (size_t i = 0; i < metadata->count; i++) {
        fputs("\n  ", stdout);
        report_text(stdout, metadata->entries[i].key);
        fputs(" = ", stdout);
        report_text(stdout, metadata->entries[i].text);
    }
    putchar('\n');
}

static void print_totals(const struct listing *listing)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    enum { KILO = 1000 };
    int64_t tensors = 0, nan = 0, inf = 0;
    double elements = 0, bytes = 0; /* views may have more elements together than 64 bits count */
    for (size_t i = 0; i < listing->count; i++) {
        const struct listing_row *row = listing->rows[i];
        tensors += !row->problem;
        elements += (double)row->elements;
        bytes += (double)row->bytes;
        nan += row->summary.nan;
        inf += row->summary.inf;
    }
    printf("\ntotal: %" PRId64 " tensor%s, %.0f elements, %.0f bytes", tensors,
           tensors == 1 ? "" : "s", elements, bytes);
    size_t steps = 0;
    for (; bytes >= KILO && steps < COUNT_OF(units); steps++)
        bytes /= KILO;
    if (steps > 0)
        printf(" (%.1f %s)", bytes, units[steps - 1]);
    if (listing->with_stats)
        printf(", %" PRId64 " NaN, %" PRId64 " infinite", nan, inf);
    putchar('\n');
}

void listing_print_text(const struct listing *listing)
{
    int widths[COLUMN_COUNT] = {0};
    bool several_files = false;
    for (size_t i = 0; i < listing->count; i++) {
        several_files |= listing->rows[i]->file != listing->rows[0]->file;
        for (enum listing_column column = 0; column < end_of(listing); column++) {
            int width = report_width(cell(listing->rows[i], column, &(struct shape_text){0}));
            if (width > 0 || column > COLUMN_NAME)
                widths[column] = (int)size_clamp(size_max(width, widths[column]),
                                                 report_width(titles[column]), ALIGNED_WIDTH_MAX);
        }
    }
    /* git gives a file another name each time. */
    widths[COLUMN_FILE] *= several_files || (widths[COLUMN_NAME] == 0 && !listing->with_digests);
    if (listing->count > 0)
        print_row(listing, NULL, widths);
    for (size_t i = 0; i < listing->count; i++)
        print_row(listing, listing->rows[i], widths);
    for (size_t i = 0; i < listing->count; i++)
        if (listing->rows[i]->metadata)
            print_metadata(listing->rows[i], several_files);
    if (listing->with_totals && listing->count > 1)
        print_totals(listing);
}
