/* Merging an input's metadata with that of the options. */
#include "cli/metadata.h"

bool metadata_check_format(const struct options *options, const struct format *format,
                           struct error *err)
{
    if (options->metadata.count == 0 || (format && format->holds_metadata))
        return true;
    error_set(err, "--meta needs an output that holds metadata");
    return error_hint(err, "write safetensors");
}

bool metadata_for_output(struct calculation *c, const struct format *format,
                         const struct metadata **metadata)
{
    static const struct metadata none;
    const struct metadata *given = &c->options->metadata;
    const struct metadata *carried = c->metadata && !c->options->no_meta ? c->metadata : &none;
    *metadata = NULL;
    if (!format->holds_metadata)
        return true;
    if (carried->problem)
        return error_set(c->cx.err, "%s", carried->problem) ||
               error_hint(c->cx.err, "--no-meta leaves it out of the output");
    struct metadata merged = {
        arena_alloc(c->cx.arena, carried->count + given->count, sizeof *merged.entries, c->cx.err),
        .count = carried->count};
    if (!merged.entries)
        return false;
    for (size_t i = 0; i < carried->count; i++)
        merged.entries[i] = carried->entries[i];
    for (size_t i = 0; i < given->count; i++) {
        size_t place = 0;
        while (place < merged.count &&
               strcmp(merged.entries[place].key, given->entries[i].key) != 0)
            place++;
        merged.entries[place] = given->entries[i];
        merged.count += place == merged.count;
    }
    return (*metadata = arena_copy(c->cx.arena, &merged, sizeof merged, c->cx.err)) != NULL;
}
