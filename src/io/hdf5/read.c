/* Reading is all in the plug-in. */
#include "io/hdf5/hdf5.h"
#include "io/hdf5/libhdf5/calls.h"
#include "io/plugin.h"
#include "io/stored.h"

bool hdf5_read(struct input *input, struct data *data, struct error *err)
{
    const struct hdf5_calls *calls = plugin_load(PLUGIN_HDF5, input->name, err);
    return calls && input_spool(input, SHORT_PIPE_SIZE, err) &&
           calls->read(input, HDF5_PLAIN, data, err);
}
