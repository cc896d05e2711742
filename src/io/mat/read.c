/* The header, which says the version. */
#include "io/archive.h"
#include "io/hdf5/libhdf5/calls.h"
#include "io/mat/classes.h"
#include "io/mat/libmatio/calls.h"
#include "io/mat/mat.h"
#include "io/plugin.h"
#include "io/stored.h"

enum { TEXT_SIZE = 116, VERSION_AT = 124, ORDER_AT = 126, VERSION_5 = 1, VERSION_7_3 = 2 };

static bool read_version_5(struct input *input, bool big_endian, struct data *data,
                           struct error *err)
{
    const struct matio_calls *calls = plugin_load(PLUGIN_MATIO, input->name, err);
    struct mat_file *file = calls ? arena_alloc(input->arena, 1, sizeof *file, err) : NULL;
    if (!file)
        return false;
    *file = (struct mat_file){input, .big_endian = big_endian};
    return mat_list_elements(file, err) && calls->read(file, data, err) &&
           archive_check_keys(input, data, err);
}

static bool read_version_7_3(struct input *input, struct data *data, struct error *err)
{
    const struct hdf5_calls *calls = plugin_load(PLUGIN_HDF5, input->name, err);
    return calls && calls->read(input, HDF5_OF_MATLAB, data, err) &&
           mat_apply_classes(input, data, err);
}

static bool note_header(struct input *input, const char *header, struct data *data,
                        struct error *err)
{
    struct metadata *metadata = arena_alloc(input->arena, 1, sizeof *metadata, err);
    struct data text = {0};
    size_t size = strnlen(header, TEXT_SIZE);
    while (size > 0 && header[size - 1] == ' ')
        size--;
    return (data->metadata = metadata) &&
           tree_string(input->arena, input->name, header, size, &text, err) &&
           tree_note(input->arena, metadata, "header", &text, err);
}

bool mat_read(struct input *input, struct data *data, struct error *err)
{
    char header[MAT_HEADER_SIZE];
    size_t size;
    if (!input_spool(input, SHORT_PIPE_SIZE, err) ||
        !input_peek(input, 0, header, sizeof header, &size, err))
        return false;
    bool big_endian = size == sizeof header && memcmp(header + ORDER_AT, "MI", 2) == 0;
    int version = big_endian || (size == sizeof header && memcmp(header + ORDER_AT, "IM", 2) == 0)
                      ? header[VERSION_AT + !big_endian]
                      : 0;
    if (version != VERSION_5 && version != VERSION_7_3)
        return error_set(err, "%s: truncated, or not a MAT-file of version 5 or 7.3", input->name);
    return (version == VERSION_5 ? read_version_5(input, big_endian, data, err)
                                 : read_version_7_3(input, data, err)) &&
           note_header(input, header, data, err);
}
