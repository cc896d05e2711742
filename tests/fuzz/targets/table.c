/* CSV, TSV and whitespace tables, under each header option. */
#include "../reader.h"
#include "base/sizes.h"

static const char *const options[] = {NULL, NULL, "--header", "--no-header"};
static const char *const suffixes[] = {"", "", "", "#a", ":i16", ":u64", ":f32", ":c128"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    bool tabs = variant % COUNT_OF(options) == 1;
    reader_check(&(struct reading){input, tabs ? "in.tsv" : "in.csv",
                                   suffixes[variant / COUNT_OF(options)],
                                   options[variant % COUNT_OF(options)],
                                   tabs ? "--from=tsv" : "--from=csv", tabs ? "tsv" : "csv"},
                 choice);
    return 0;
}
