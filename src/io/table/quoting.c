/* Quotes and apostrophes. */
#include "io/table/quoting.h"

#include "io/buffer.h"
#include "io/detect.h"
#include "io/table/entry.h"
#include "io/table/strings.h"

/* Only its start is read, because it lacks the padding that scanners need. */
bool quoting_is_clear(const char *name)
{
    char text[SHEET_EXCERPT_SIZE + DECIMAL_WORD_DIGITS] = {0};
    char *end = stpncpy(text, name, SHEET_EXCERPT_SIZE - 1);
    return entry_is_name(&(struct sheet_cell){.start = text, .end = end}, '.');
}

bool quoting_is_text(const char *string)
{
    char text[SHEET_EXCERPT_SIZE + DECIMAL_WORD_DIGITS] = {0};
    char *end = stpncpy(text, string, SHEET_EXCERPT_SIZE - 1);
    return entry_kind(&(struct sheet_cell){.start = text, .end = end}, '.') == ENTRY_TEXT;
}

/* Writes the text, which has room to double, and returns its end. */
static char *write_cell(char *at, const char *text, bool is_quoted)
{
    at = stpcpy(at, is_quoted ? "\"" : "");
    for (; *text; text++)
        at = mempcpy(stpcpy(at, is_quoted && *text == '"' ? "\"" : ""), text, 1);
    return stpcpy(at, is_quoted ? "\"" : "");
}

/* Whether a reader would take the bare name for a value, a comment, JSON, several cells or a
 * signature. */
static bool needs_quotes(const struct sheet_cell *name, struct naming naming)
{
    return (naming.is_all && strchr(name->start, ' ')) || strpbrk(name->start, ",;\t\"\r\n#") ||
           strchr(" [{\xef", *name->start) || name->end[-1] == ' ' ||
           !(entry_is_name(name, '.') || (naming.has_clear && entry_is_doubtful(name, '.'))) ||
           detect_has_signature(name->start, (size_t)(name->end - name->start));
}

bool quoting_write_name(struct output *output, const char *name, struct naming naming,
                        struct error *err)
{
    static const char padding[DECIMAL_WORD_DIGITS + 1];
    struct buffer text = {.budget = output->arena->budget};
    bool ok = buffer_append(&text, "'", entry_is_formula(name), err) &&
              buffer_append(&text, name, strlen(name), err) &&
              buffer_append(&text, padding, sizeof padding, err);
    char *room = ok ? output_room(output, 2 * text.size, err) : NULL;
    if (room) {
        struct sheet_cell cell = {.start = text.bytes, .end = text.bytes + strlen(text.bytes)};
        output_advance(output,
                       (size_t)(write_cell(room, cell.start, needs_quotes(&cell, naming)) - room));
    }
    buffer_free(&text);
    return room != NULL;
}

static bool cell_needs_quotes(const char *text, struct setting setting)
{
    size_t size = strlen(text);
    if (size == 0)
        return setting.is_alone;
    const char *filled = text + strspn(text, " \t"),
               *rest = filled + strspn(filled, "0123456789+-.eE");
    bool is_padded = filled > text || strchr(" \t", text[size - 1]);
    bool has_comment = (setting.is_first && *filled == '#') ||
                       (rest > filled && strchr(" \t", *rest) && rest[strspn(rest, " \t")] == '#');
    return !setting.has_text || strchr(text, setting.separator) || strpbrk(text, "\"\r\n") ||
           has_comment || (setting.is_bare && (is_padded || strpbrk(text, ",;\t"))) ||
           (setting.is_alone && strpbrk(text, ",;\t ")) || !text[strspn(text, " \t,;")];
}

const char *quoting_spell(struct arena *arena, const char *text, struct setting setting,
                          struct error *err)
{
    if (strings_is_formula(text) && !(text = arena_print(arena, err, "'%s", text)))
        return NULL;
    if (!cell_needs_quotes(text, setting))
        return text;
    char *cell = arena_alloc(arena, 2 * strlen(text) + sizeof "\"\"", 1, err);
    if (cell)
        write_cell(cell, text, true);
    return cell;
}
