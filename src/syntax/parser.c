/* Parsing a whole program, and what the parser says of faults. */
#include "syntax/parser.h"

#include <stdio.h>

#include "base/sizes.h"
#include "syntax/names.h"

bool parser_at_word(const struct parser *p)
{
    return syntax_is_name(p->program + p->token->place, p->token->length);
}

/* What someone who knows another language may have meant. */
static void hint_at_habit(struct parser *p)
{
    static const struct {
        const char *symbol, *hint;
    } habits[] = {{"for", "a comprehension needs brackets of its own"},
                  {"not", "put `not` and its operand in parentheses"},
                  {"=", "one = binds names, as in `a = a + 1`; to compare, write =="},
                  {"&", "for &&, write `and`"},
                  {"|", "for ||, write `or`"}};
    if (p->token->kind == TOKEN_SYMBOL && parser_at_word(p))
        error_hint(p->err, "`%s` is a keyword, so it cannot be a name", p->token->text);
    if (token_is(p->token, ":") && token_is(p->token + 1, "="))
        error_hint(p->err, "there is no :=, so bind the name in a statement of its own");
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (token_is(p->token, habits[i].symbol))
            error_hint(p->err, "%s", habits[i].hint);
}

bool parser_unexpected(struct parser *p, const char *wanted)
{
    enum { SHOWN = 40 };
    const struct token *token = p->token;
    if (token->kind == TOKEN_END || strchr("\r\n", p->program[token->place]))
        error_set(p->err, "expected %s, but the %s ends", wanted,
                  token->kind == TOKEN_END ? "program" : "line");
    else
        error_set(p->err, "expected %s, found '%.*s'", wanted,
                  (int)size_min((int64_t)token->length, SHOWN), p->program + token->place);
    hint_at_habit(p);
    return error_place(p->err, token->place);
}

struct step *parser_append(struct parser *p, struct chain *chain, struct step model)
{
    struct step *step = arena_copy(p->arena, &model, sizeof model, p->err);
    *(chain->last ? &chain->last->next : &chain->first) = step;
    return chain->last = step;
}

struct item *parser_add_item(struct parser *p, struct item ***tail)
{
    struct item *item = arena_alloc(p->arena, 1, sizeof *item, p->err);
    if (item) {
        item->place = p->token->place;
        **tail = item;
        *tail = &item->next;
    }
    return item;
}

bool parser_refuse(struct parser *p, size_t place, const char *message, const char *hint)
{
    error_set(p->err, "%s", message);
    error_hint(p->err, "%s", hint);
    return error_place(p->err, place);
}

bool parser_expect(struct parser *p, const char *symbol)
{
    char wanted[sizeof "'import'"];
    if (parser_accept(p, symbol))
        return true;
    snprintf(wanted, sizeof wanted, "'%s'", symbol);
    return parser_unexpected(p, wanted);
}

bool parser_enter(struct parser *p)
{
    if (++p->depth <= SYNTAX_DEPTH_MAX)
        return true;
    error_set(p->err, "blocks and lambdas nest deeper than the limit of %d", SYNTAX_DEPTH_MAX);
    return error_place(p->err, p->token->place);
}

struct step *parser_take_name(struct parser *p)
{
    if (p->token->kind != TOKEN_NAME) {
        parser_unexpected(p, "a name");
        return NULL;
    }
    const struct token *name = p->token++;
    return parser_append(p, &(struct chain){0}, (struct step){STEP_NAME, name->place, name->text});
}

bool syntax_parse(struct arena *arena, const char *program, size_t length, struct tree *tree,
                  struct error *err)
{
    if (length > SYNTAX_SIZE_MAX)
        return error_set(err, "the program is longer than the limit of 1 MiB");
    struct token *tokens;
    *tree = (struct tree){0};
    return lex(arena, program, length, &tokens, &(bool){false}, err) &&
           parse_program(&(struct parser){arena, program, tokens, tree, .err = err}) &&
           names_resolve(arena, tree, err);
}

bool syntax_is_unfinished(struct budget *budget, const char *program, size_t length)
{
    struct arena arena = {.budget = budget};
    struct error ignored;
    struct token *token;
    bool is_open, has_block = false, ends_in_colon = false;
    if (lex(&arena, program, length, &token, &is_open, &ignored) && !is_open) {
        for (; token->kind != TOKEN_END; token++)
            has_block |= ends_in_colon = token_is(token, ":") && token[1].kind <= TOKEN_BREAK;
        size_t indent = strspn(program + token->line, " \t");
        is_open = has_block && (ends_in_colon || (indent > 0 && program[token->line + indent]));
    }
    arena_release(&arena);
    return is_open;
}
