/* JSON, typed JSON and JSON Lines, also when read as a given dtype and from --arg. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../reader.h"
#include "base/sizes.h"

static const char *const suffixes[] = {"",     "",      "",     "",     "",
                                       "#a",   ":bool", ":i8",  ":u64", ":i64",
                                       ":f16", ":bf16", ":f32", ":f64", ":c64"};

static void bind_argument(struct bytes text)
{
    char *binding, *copy = reader_copy(text);
    if (asprintf(&binding, "v=%s", copy) < 0)
        abort();
    outcome_free(TENSQ("v", "--arg", binding));
    free(binding);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    struct bytes input = {data, size};
    unsigned choice = reader_take_byte(&input), variant = choice >> READER_CHECK_BITS;
    bool lines = variant % 2;
    /* Typed JSON can hold a list of unlike items, which plain JSON cannot give back. */
    bool is_typed = memmem(data, size, "\"dtype\"", strlen("\"dtype\"")) != NULL;
    if (variant / 2 == COUNT_OF(suffixes))
        bind_argument(input);
    else
        reader_check(&(struct reading){input, lines ? "in.jsonl" : "in.json", suffixes[variant / 2],
                                       .piped = lines ? "--from=jsonl" : "--from=json",
                                       .format = is_typed ? "typed-json" : "json"},
                     choice);
    return 0;
}
