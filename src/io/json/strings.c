/* Adding strings to columns. */
#include <cjson/cJSON.h>
#include <stdio.h>

#include "io/json/column.h"

const char *column_blame_string(const struct columns *columns, const char *at,
                                char problem[COLUMN_PROBLEM_SIZE])
{
    snprintf(problem, COLUMN_PROBLEM_SIZE, "holds the text %s, not a number",
             json_excerpt(columns->text, at).text);
    return json_scalar_scan_quoted(at, &(struct json_scalar){0})
               ? "to read numbers in quotes, add a dtype to the input, as in FILE:f64"
               : NULL;
}

int32_t column_number_string(struct lexicon *lexicon, const char *at, struct budget *budget)
{
    const char *quote = json_find_closing_quote(at);
    size_t size = (size_t)(quote + 1 - at);
    if (!memchr(at, '\\', size))
        return lexicon_add(lexicon, at + 1, size - strlen("\"\""));
    if (json_has_escaped_nul(at, quote))
        return lexicon_add(lexicon, "", 1);
    cJSON *string = size <= budget_left(budget) ? cJSON_ParseWithLength(at, size) : NULL;
    int32_t number = string ? lexicon_add(lexicon, string->valuestring, strlen(string->valuestring))
                            : lexicon_spoil(lexicon);
    cJSON_Delete(string);
    return number;
}

static bool append_string(struct column *column, const char *at, struct error *err)
{
    int32_t number = column_number_string(column->lexicon, at, column->values.budget);
    return buffer_append(&column->values, &number, sizeof number, err);
}

bool column_begin_lexicon(struct columns *columns, struct column *column, struct error *err)
{
    if (column->lexicon)
        return true;
    const char *file = columns->text->name;
    const char *name =
        column->key ? arena_print(columns->arena, err, "%s#%s", file, column->key) : file;
    return name && (column->lexicon = lexicon_create(columns->arena, name, err)) &&
           append_string(column, column->first_string, err);
}

/* In place. The first is numbered when the lexicon is begun. */
static bool turn_into_words(struct columns *columns, struct column *column, struct error *err)
{
    column->kind = COLUMN_STRINGS;
    column->values.size = 0;
    bool is_turned = column_begin_lexicon(columns, column, err);
    for (int64_t i = 1; is_turned && i < column->length; i++) {
        double value;
        memcpy(&value, column->values.bytes + (size_t)i * sizeof value, sizeof value);
        const char *word = isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
        int32_t number = lexicon_add(column->lexicon, word, strlen(word));
        is_turned = buffer_append(&column->values, &number, sizeof number, err);
    }
    return is_turned;
}

bool column_add_string(struct columns *columns, struct column *column, const char *at,
                       struct error *err)
{
    if ((column_may_be_words(column) && !turn_into_words(columns, column, err)) ||
        !column_expect(columns, column, COLUMN_STRINGS, at, err))
        return false;
    if (column->kind == COLUMN_UNUSABLE)
        return true;
    column->length++;
    if (!column->first_string) {
        column->first_string = at;
        return true;
    }
    return column->is_skipped ||
           (column_begin_lexicon(columns, column, err) && append_string(column, at, err));
}
