/* The line's last word may follow a path of keys, as in x.h[0].at or x["h.0.at. */
#include "cli/repl/completion.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "library/call/function.h"
#include "value/record.h"

struct completing {
    struct arena *arena;
    const char *word; /* that each choice begins with */
    struct completion *completion;
    struct error *err;
    bool has_failed;
};

static void offer(struct completing *s, const char *text, size_t length, const char *ending)
{
    struct completion *all = s->completion;
    if (s->has_failed || length < strlen(s->word) || strncmp(text, s->word, strlen(s->word)) != 0)
        return;
    char *choice = arena_alloc(s->arena, length + strlen(ending) + 1, 1, s->err);
    s->has_failed = !choice || !(all->choices = arena_grow(s->arena, all->choices, all->count,
                                                           sizeof choice, s->err));
    if (!s->has_failed) {
        stpcpy(mempcpy(choice, text, length), ending);
        all->choices[all->count++] = choice;
    }
}

static void offer_name(void *search, const char *name)
{
    offer(search, name, strlen(name), "");
}

/* `owner` is the prefix of those that are offered besides the plain ones, or instead of them. */
static void offer_functions(struct completing *s, const char *owner, bool has_plain)
{
    const struct function_group *group;
    struct function_name name;
    size_t length = strlen(owner);
    for (size_t i = 0; (group = function_group_at(i)); i++) {
        for (const struct function *each = group->functions; each < group->functions + group->count;
             each++) {
            for (const char *names = each->names;
                 function_is_public(each) && function_next_name(&names, &name);) {
                bool is_owned = strncmp(name.text, owner, length) == 0 && name.text[length] == '.';
                const char *own = is_owned ? name.text + length + 1 : name.text;
                if ((is_owned || has_plain) && !strchr(own, '.'))
                    offer(s, own, strlen(own), "(");
            }
        }
    }
}

/* `above` is a dotted key that ends in a dot, or is empty. `opening` is what the word follows. */
static void offer_keys(struct completing *s, const struct record *record, const char *above,
                       char opening)
{
    const char ending[] = {opening, ']', '\0'};
    for (size_t i = 0; i < record->count; i++) {
        const char *key = record->fields[i].key, *rest = key + strlen(above);
        if (strncmp(key, above, strlen(above)) != 0)
            continue;
        size_t length = strcspn(rest, ".");
        bool is_number = length > 0 && strspn(rest, "0123456789") == length, is_plain = true;
        for (const char *at = rest; *at; at++)
            is_plain &= (unsigned char)*at >= ' ' && *at != 0x7f && *at != '\\' && *at != opening;
        if (opening == '.' ? syntax_is_name(rest, length) : opening == '[' && is_number)
            offer(s, rest, length, opening == '[' ? "]" : "");
        else if (opening != '.' && opening != '[' && is_plain)
            offer(s, rest, strlen(rest), ending);
    }
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* The start of the last word, or of the text in a subscript's quotes that are still open. */
static const char *find_word(const char *line)
{
    const char *quote = NULL, *at = line;
    for (; *at; at++)
        if ((*at == '"' || *at == '\'') && (!quote || *quote == *at))
            quote = quote ? NULL : at;
    if (quote)
        return quote + 1;
    while (at > line && is_word_byte(at[-1]))
        at--;
    return at;
}

/* What comes after a path that ends at `end`: its name, and then its keys with a dot after each. */
static void offer_members(struct completing *s, const struct machine *machine, const char *line,
                          const char *end, char opening)
{
    const char *start = end;
    while (start > line && (is_word_byte(start[-1]) || start[-1] == '.' || start[-1] == ']' ||
                            (start[-1] == '[' && isdigit((unsigned char)*start))))
        start--;
    char *name = arena_alloc(s->arena, (size_t)(end - start) + 2, 1, s->err), *to = name;
    if ((s->has_failed = !name))
        return;
    for (; start < end; start++)
        if (*start != ']')
            *to++ = *start == '[' ? '.' : *start;
    *to = '.';
    char *above = strchr(name, '.');
    *above++ = '\0';
    struct value root = program_look_up(machine, name);
    if (root.kind == VALUE_RECORD)
        offer_keys(s, root.record, above, opening);
    if (opening != '.' || s->completion->count > 0)
        return;
    const char *owner = root.kind == VALUE_RECORD   ? "dict"
                        : root.kind == VALUE_STRING ? "str"
                        : root.kind == VALUE_LIST   ? "list"
                        : root.kind == VALUE_TENSOR ? "tensor"
                                                    : name;
    offer_functions(s, owner, root.kind != VALUE_STRING && strcmp(owner, "re") != 0);
}

static int compare_choices(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool completion_find(struct arena *arena, const struct machine *machine, const char *line,
                     struct completion *completion, struct error *err)
{
    const char *word = find_word(line);
    char opening = word > line ? word[-1] : ' ';
    bool is_quoted = opening == '"' || opening == '\'';
    struct completing s = {arena, word, completion, err};
    *completion = (struct completion){.addition = ""};
    if (opening == '.' || opening == '[' || (is_quoted && word - line > 1 && word[-2] == '['))
        offer_members(&s, machine, line, word - 1 - is_quoted, opening);
    if (completion->count == 0 && opening != '.' && !is_quoted) {
        program_each_name(machine, offer_name, &s);
        offer_functions(&s, "", true);
    }
    if (s.has_failed || completion->count == 0)
        return !s.has_failed;

    const char **choices = completion->choices;
    size_t count = 1, shared = 0;
    qsort(choices, completion->count, sizeof *choices, compare_choices);
    for (size_t i = 1; i < completion->count; i++)
        if (strcmp(choices[i], choices[count - 1]) != 0)
            choices[count++] = choices[i];
    while (choices[0][shared] && choices[0][shared] == choices[count - 1][shared])
        shared++;
    while (shared > strlen(word) && utf8_continues(choices[0][shared]))
        shared--;
    completion->count = count;
    return (completion->addition =
                arena_copy(arena, choices[0] + strlen(word), shared - strlen(word), err)) != NULL;
}
