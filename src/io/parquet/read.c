/* Reading is all in the plug-in. */
#include "io/parquet/libduckdb/calls.h"
#include "io/parquet/parquet.h"
#include "io/plugin.h"
#include "io/stored.h"

bool parquet_read(struct input *input, struct data *data, struct error *err)
{
    const struct duckdb_calls *calls = plugin_load(PLUGIN_DUCKDB, input->name, err);
    return calls && input_spool(input, SHORT_PIPE_SIZE, err) && calls->read(input, data, err);
}
