/* One database in memory for all inputs, and streaming results. */
#include "io/parquet/libduckdb/query.h"

#include <stdio.h>

#include "io/plugin.h"
#include "io/watchdog.h"

enum { MEMORY_MIN = 16 << 20 };

/* Only between plugin_enter and plugin_leave. */
static duckdb_database database;
static duckdb_connection connection;
static int users;

static void release(void *input)
{
    plugin_enter(((struct input *)input)->name);
    if (--users == 0) {
        watchdog_mark();
        duckdb_disconnect(&connection);
        duckdb_close(&database);
    }
    plugin_leave();
}

static bool open_database(const struct input *input, struct error *err)
{
    size_t room = budget_left(input->arena->budget);
    char memory[sizeof "18446744073709551615B"], *complaint = NULL;
    snprintf(memory, sizeof memory, "%zuB", room > MEMORY_MIN ? room : MEMORY_MIN);
    const char *const settings[][2] = {{"autoinstall_known_extensions", "false"},
                                       {"autoload_known_extensions", "false"},
                                       {"threads", "1"},
                                       {"temp_directory", ""},
                                       {"memory_limit", memory}};
    duckdb_config config;
    bool is_open = duckdb_create_config(&config) == DuckDBSuccess;
    for (size_t i = 0; is_open && i < sizeof settings / sizeof *settings; i++)
        is_open = duckdb_set_config(config, settings[i][0], settings[i][1]) == DuckDBSuccess;
    is_open = (is_open && duckdb_open_ext(NULL, &database, config, &complaint) == DuckDBSuccess &&
               duckdb_connect(database, &connection) == DuckDBSuccess) ||
              error_set(err, "%s: DuckDB cannot start: %s", input->name,
                        complaint ? complaint : "it refuses its settings");
    /* Two files may have the same alias in turn. A version that refuses this has no such cache. */
    if (is_open)
        duckdb_query(connection, "SET enable_external_file_cache = false", NULL);
    else
        duckdb_close(&database);
    duckdb_free(complaint);
    duckdb_destroy_config(&config);
    return is_open;
}

bool query_prepare(struct input *input, struct error *err)
{
    plugin_enter(input->name);
    bool is_open = users > 0 || open_database(input, err);
    users += is_open;
    plugin_leave();
    return is_open && arena_defer(input->arena, release, input, err);
}

/* Only the first line of a complaint says what is wrong, and that without the alias. */
static bool fail(const char *name, const char *alias, const char *complaint, struct error *err)
{
    complaint = complaint ? complaint : "DuckDB cannot read it";
    int length = (int)strcspn(complaint, "\n");
    const char *mention = memmem(complaint, (size_t)length, alias, strlen(alias)),
               *rest = mention ? mention + strlen(alias) : complaint + length;
    return error_set(err, "%s: %s: %.*s%s%.*s", name,
                     strstr(complaint, "Out of Memory") ? "out of memory"
                                                        : "truncated, corrupt or not Parquet",
                     mention ? (int)(mention - complaint) : length, complaint, mention ? name : "",
                     (int)(complaint + length - rest), rest);
}

static bool stream(duckdb_prepared_statement statement, const char *name, const char *alias,
                   struct query_reader reader, struct error *err)
{
    duckdb_pending_result pending = NULL;
    duckdb_result result = {0};
    bool is_read = (duckdb_pending_prepared_streaming(statement, &pending) == DuckDBSuccess ||
                    fail(name, alias, duckdb_pending_error(pending), err)) &&
                   (duckdb_execute_pending(pending, &result) == DuckDBSuccess ||
                    fail(name, alias, duckdb_result_error(&result), err)) &&
                   (!reader.begin || reader.begin(reader.context, &result, err));
    for (duckdb_data_chunk rows;
         is_read && reader.take && (rows = duckdb_stream_fetch_chunk(result));
         duckdb_destroy_data_chunk(&rows)) {
        watchdog_mark();
        is_read = reader.take(reader.context, rows, err);
    }
    is_read = is_read && (!duckdb_result_error(&result) ||
                          fail(name, alias, duckdb_result_error(&result), err));
    duckdb_destroy_result(&result);
    duckdb_destroy_pending(&pending);
    return is_read;
}

bool query_run(struct input *input, const char *name, const char *sql, struct query_reader reader,
               struct error *err)
{
    struct input_alias alias;
    duckdb_prepared_statement statement = NULL;
    if (!input_make_alias(input, &alias, err))
        return false;
    plugin_enter(input->name);
    watchdog_mark();
    bool is_read = duckdb_prepare(connection, sql, &statement) == DuckDBSuccess &&
                           duckdb_bind_varchar(statement, 1, alias.path) == DuckDBSuccess
                       ? stream(statement, name, alias.path, reader, err)
                       : fail(name, alias.path, duckdb_prepare_error(statement), err);
    duckdb_destroy_prepare(&statement);
    plugin_leave();
    input_drop_alias(&alias);
    return is_read;
}

const char *query_text(duckdb_vector vector, idx_t row, size_t *size)
{
    const duckdb_string_t *text = (const duckdb_string_t *)duckdb_vector_get_data(vector) + row;
    *size = query_is_present(vector, row) ? text->value.inlined.length : 0;
    return *size <= sizeof text->value.inlined.inlined ? text->value.inlined.inlined
                                                       : text->value.pointer.ptr;
}

int64_t query_integer(duckdb_data_chunk rows, idx_t column, idx_t row, int64_t for_null)
{
    duckdb_vector vector = duckdb_data_chunk_get_vector(rows, column);
    return query_is_present(vector, row) ? ((const int64_t *)duckdb_vector_get_data(vector))[row]
                                         : for_null;
}
