/* Telling the two versions apart, and finding the elements for the plug-in. */
#include "io/hdf5/libhdf5/calls.h"
#include "io/netcdf/classic.h"
#include "io/netcdf/libnetcdf/calls.h"
#include "io/netcdf/netcdf.h"
#include "io/netcdf/unpack.h"
#include "io/plugin.h"
#include "io/stored.h"

static bool check_classic(struct input *input, bool *is_classic, struct error *err)
{
    char first = 0;
    bool is_read = input_spool(input, SHORT_PIPE_SIZE, err) &&
                   input_peek(input, 0, &first, 1, &(size_t){0}, err);
    *is_classic = first == 'C';
    return is_read;
}

bool netcdf_claims(struct input *input, bool *is_own, struct error *err)
{
    if (!check_classic(input, is_own, err))
        return false;
    if (*is_own || (*is_own = format_path_ends_in(input->request.path, NETCDF_EXTENSIONS)))
        return true;
    const struct hdf5_calls *hdf5 = plugin_load(PLUGIN_HDF5, input->name, err);
    return hdf5 && hdf5->has_netcdf_marks(input, is_own, err);
}

static bool read_twin(struct netcdf_file *file, struct error *err)
{
    const struct hdf5_calls *hdf5 = plugin_load(PLUGIN_HDF5, file->input->name, err);
    struct data *twin = hdf5 ? arena_alloc(file->input->arena, 1, sizeof *twin, err) : NULL;
    file->silence = hdf5 ? hdf5->silence : NULL;
    return (file->twin = twin) && hdf5->read(file->input, HDF5_OF_NETCDF, twin, err);
}

bool netcdf_read(struct input *input, struct data *data, struct error *err)
{
    const struct netcdf_calls *calls = plugin_load(PLUGIN_NETCDF, input->name, err);
    struct netcdf_file *file = calls ? arena_alloc(input->arena, 1, sizeof *file, err) : NULL;
    bool is_classic;
    if (!file || !check_classic(file->input = input, &is_classic, err))
        return false;
    return (is_classic ? classic_locate(input, &file->layouts, &file->count, err)
                       : read_twin(file, err)) &&
           calls->read(file, data, err) && netcdf_unpack(input->arena, data, err);
}
