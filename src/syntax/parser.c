/* The parser: recursive descent through brackets, and an operator stack between them. */
#include <string.h>

#include "base/sizes.h"
#include "syntax/lexer.h"
#include "syntax/operators.h"

struct parser {
    struct arena *arena;
    const char *program;
    const struct token *token;
    struct error *err;
};

/* An expression under construction. */
struct chain {
    struct step *first, *last;
};

/* An operator that waits for its right operand. */
struct waiting {
    struct step step;
    enum precedence precedence;
    struct waiting *below;
};

static bool parse_expression(struct parser *p, struct step **steps);

static bool is_symbol(const struct token *token, const char *symbol)
{
    return token->kind == TOKEN_SYMBOL && strcmp(token->text, symbol) == 0;
}

/* A name, or a keyword where it can only be a name. */
static bool at_word(const struct parser *p)
{
    return syntax_is_name(p->program + p->token->place, p->token->length);
}

static bool accept(struct parser *p, const char *symbol)
{
    bool found = is_symbol(p->token, symbol);
    p->token += found;
    return found;
}

/* What someone who knows another language may have meant. */
static void hint_at_habit(struct parser *p)
{
    static const struct {
        const char *symbol, *hint;
    } habits[] = {{"if", "for `a if condition else b`, write where(condition, a, b)"},
                  {"for", "a comprehension has one `for`, and square brackets of its own"},
                  {"in", "for `a in b`, write any(a == b)"},
                  {"not", "put `not` and its operand in parentheses"},
                  {"=", "one = binds names, as in `a = a + 1`; to compare, write =="},
                  {"&", "for &&, write `and`"},
                  {"|", "for ||, write `or`"}};
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (is_symbol(p->token, habits[i].symbol))
            error_hint(p->err, "%s", habits[i].hint);
}

static bool unexpected(struct parser *p, const char *wanted)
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

static struct step *append(struct parser *p, struct chain *chain, struct step model)
{
    struct step *step = arena_copy(p->arena, &model, sizeof model, p->err);
    *(chain->last ? &chain->last->next : &chain->first) = step;
    return chain->last = step;
}

/* Adds an item at the current token to the list whose end is `*tail`. */
static struct item *add_item(struct parser *p, struct item ***tail)
{
    struct item *item = arena_alloc(p->arena, 1, sizeof *item, p->err);
    if (item) {
        item->place = p->token->place;
        **tail = item;
        *tail = &item->next;
    }
    return item;
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

/* A literal with any signs, a complex one such as 1+2j, or a list of those. */
static bool is_plain(const struct step *step)
{
    static const char *const constants[] = {"true", "false", "True", "False", "pi",
                                            "e",    "inf",   "nan",  NULL};
    static const char *const signs[] = {"negative", "positive", NULL};
    static const char *const sums[] = {"add", "subtract", NULL};
    if (step->kind == STEP_LIST)
        return step->is_plain && !step->next;
    if (step->kind != STEP_NUMBER && !(step->kind == STEP_NAME && is_one_of(step->text, constants)))
        return false;
    for (step = step->next; step && step->kind == STEP_UNARY && is_one_of(step->text, signs);)
        step = step->next;
    return !step || (step->kind == STEP_NUMBER && step->literal.kind == LITERAL_IMAGINARY &&
                     step->next && step->next->kind == STEP_BINARY &&
                     is_one_of(step->next->text, sums) && !step->next->next);
}

typedef bool item_parser(struct parser *p, struct item *item);

/* items = [item {"," item} [","]], up to but without the closing symbol or the statement's end */
static bool parse_items(struct parser *p, item_parser *parse_item, const char *close,
                        struct step *step)
{
    struct item **tail = &step->items;
    step->is_plain = true;
    while (!is_symbol(p->token, close) &&
           !(step->count > 0 && (p->token->kind == TOKEN_END || p->token->kind == TOKEN_BREAK))) {
        struct item *item = add_item(p, &tail);
        if (!item || !parse_item(p, item))
            return false;
        step->count++;
        step->is_plain &= is_plain(item->steps);
        if (!accept(p, ","))
            break;
        step->is_tuple = true;
    }
    return true;
}

static bool expect_close(struct parser *p, const char *close)
{
    char wanted[] = "',' or '?'";
    *strchr(wanted, '?') = *close;
    return accept(p, close) || unexpected(p, wanted);
}

static bool parse_element(struct parser *p, struct item *item)
{
    return parse_expression(p, &item->steps);
}

/* argument = [name "="] expression */
static bool parse_argument(struct parser *p, struct item *item)
{
    if (p->token->kind == TOKEN_NAME && is_symbol(p->token + 1, "=")) {
        item->name = p->token->text;
        p->token += 2;
    }
    return parse_element(p, item);
}

/* field = (name | string) ":" expression */
static bool parse_field(struct parser *p, struct item *item)
{
    if (!at_word(p) && p->token->kind != TOKEN_STRING)
        return unexpected(p, "the name of a field");
    item->name = p->token++->text;
    return (accept(p, ":") || unexpected(p, "':'")) && parse_element(p, item);
}

/* subscript = expression | [expression] ":" [expression] [":" [expression]] */
static bool parse_subscript(struct parser *p, struct item *item)
{
    if (!is_symbol(p->token, ":") && !parse_element(p, item))
        return false;
    if (!is_symbol(p->token, ":"))
        return true;
    struct item *parts = arena_alloc(p->arena, 3, sizeof *parts, p->err);
    if (!parts)
        return false;
    parts[0].steps = item->steps;
    for (int i = 1; i < 3 && accept(p, ":"); i++)
        if (!is_symbol(p->token, ":") && !is_symbol(p->token, ",") && !is_symbol(p->token, "]") &&
            !parse_element(p, &parts[i]))
            return false;
    struct step slice = {STEP_SLICE, item->place, .items = parts, .count = 3};
    return (item->steps = append(p, &(struct chain){0}, slice)) != NULL;
}

/* targets = name {"," name} [","], in parentheses or not. The token after them, or NULL. */
static const struct token *skip_targets(const struct token *token)
{
    bool enclosed = is_symbol(token, "(");
    if ((token += enclosed)->kind != TOKEN_NAME)
        return NULL;
    while (token->kind == TOKEN_NAME && is_symbol(++token, ","))
        token++;
    return !enclosed ? token : is_symbol(token, ")") ? token + 1 : NULL;
}

static bool parse_targets(struct parser *p, struct item **targets, bool *unpacks)
{
    const struct token *end = skip_targets(p->token);
    if (!end)
        return unexpected(p, "a name");
    for (; p->token < end; p->token++) {
        *unpacks |= is_symbol(p->token, ",");
        if (p->token->kind != TOKEN_NAME)
            continue;
        struct item *target = add_item(p, &targets);
        if (!target)
            return false;
        target->name = p->token->text;
    }
    return true;
}

/* comprehension = "[" expression "for" targets "in" expression ["if" expression] "]" */
static bool parse_comprehension(struct parser *p, struct step *step)
{
    struct item **tail = &step->items->next, *source, *condition;
    step->kind = STEP_COMPREHENSION;
    if (!parse_targets(p, &step->targets, &step->unpacks) ||
        !(accept(p, "in") || unexpected(p, "'in'")) || !(source = add_item(p, &tail)) ||
        !parse_element(p, source))
        return false;
    if (accept(p, "if") && !((condition = add_item(p, &tail)) && parse_element(p, condition)))
        return false;
    return accept(p, "]") || unexpected(p, "']'");
}

/* Appends a list, or its one expression if that had no comma to make it a list. */
static bool append_group(struct parser *p, struct chain *chain, struct step list)
{
    list.is_tuple |= list.count == 0;
    if (list.count != 1 || list.is_tuple)
        return append(p, chain, list);
    *(chain->last ? &chain->last->next : &chain->first) = list.items->steps;
    chain->last = list.items->steps;
    while (chain->last->next)
        chain->last = chain->last->next;
    return true;
}

/* call = name "(" items ")" */
static bool parse_arguments(struct parser *p, struct step *step)
{
    return parse_items(p, parse_argument, ")", step) && expect_close(p, ")");
}

static bool skip_prefix(struct parser *p, const char *module)
{
    bool found = strcmp(p->token->text, module) == 0 && is_symbol(p->token + 1, ".") &&
                 p->token[2].kind == TOKEN_NAME;
    p->token += found ? 2 : 0;
    return found;
}

/* atom = number | string | "..." | ["np."] (name | call) | "(" items ")" | "[" items "]"
 *      | comprehension | "{" fields "}" */
static bool parse_atom(struct parser *p, struct chain *chain)
{
    if (p->token->kind == TOKEN_NAME && skip_prefix(p, "np") && !skip_prefix(p, "linalg"))
        skip_prefix(p, "random");
    const struct token *token = p->token;
    struct step step = {STEP_LIST, token->place, .text = token->text};
    bool parsed = true;
    if (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING) {
        step.kind = token->kind == TOKEN_NUMBER ? STEP_NUMBER : STEP_STRING;
        step.literal = p->token++->literal;
    } else if (token->kind == TOKEN_NAME) {
        p->token++;
        step.kind = accept(p, "(") ? STEP_CALL : STEP_NAME;
        parsed = step.kind == STEP_NAME || parse_arguments(p, &step);
    } else if (accept(p, "...")) {
        step.kind = STEP_ELLIPSIS;
    } else if (accept(p, "(")) {
        return parse_items(p, parse_element, ")", &step) && expect_close(p, ")") &&
               append_group(p, chain, step);
    } else if (accept(p, "[")) {
        parsed =
            parse_items(p, parse_element, "]", &step) &&
            (step.count == 1 && !step.is_tuple && accept(p, "for") ? parse_comprehension(p, &step)
                                                                   : expect_close(p, "]"));
        step.is_tuple = false;
    } else if (accept(p, "{")) {
        step.kind = STEP_RECORD;
        parsed = parse_items(p, parse_field, "}", &step) && expect_close(p, "}");
    } else {
        return unexpected(p, "a value");
    }
    return parsed && append(p, chain, step);
}

static bool parse_index(struct parser *p, struct step *step)
{
    if (is_symbol(p->token, "]"))
        return unexpected(p, "an index");
    if (!parse_items(p, parse_subscript, "]", step) || !expect_close(p, "]"))
        return false;
    const struct step *only = step->is_tuple ? NULL : step->items->steps;
    if (only && only->kind == STEP_LIST && only->is_tuple && !only->next) {
        step->items = only->items;
        step->count = only->count;
        step->is_tuple = true;
    }
    return true;
}

/* operand = atom {"." name | "." call | "[" subscripts "]"} */
static bool parse_operand(struct parser *p, struct chain *chain)
{
    for (bool parsed = parse_atom(p, chain); parsed;) {
        struct step step = {STEP_INDEX, .place = p->token->place};
        if (accept(p, "[")) {
            parsed = parse_index(p, &step);
        } else if (!accept(p, ".")) {
            return true;
        } else if (!at_word(p)) {
            return unexpected(p, "a name after '.'");
        } else {
            step = (struct step){STEP_ATTRIBUTE, p->token->place, .text = p->token->text};
            p->token++;
            step.kind = accept(p, "(") ? STEP_METHOD : STEP_ATTRIBUTE;
            parsed = step.kind == STEP_ATTRIBUTE || parse_arguments(p, &step);
        }
        parsed = parsed && append(p, chain, step);
    }
    return false;
}

static const char *symbol_of(const struct token *token)
{
    return token->kind == TOKEN_SYMBOL ? token->text : "";
}

static bool push_operator(struct parser *p, struct waiting **top, enum step_kind kind,
                          const struct operation *operation)
{
    struct waiting waiting = {
        {kind, p->token++->place, .text = operation->function}, operation->precedence, *top};
    return (*top = arena_copy(p->arena, &waiting, sizeof waiting, p->err)) != NULL;
}

/* Appends the waiting operators that bind at least this tightly. */
static bool pop_operators(struct parser *p, struct chain *chain, struct waiting **top, int least)
{
    for (; *top && (int)(*top)->precedence >= least; *top = (*top)->below)
        if (!append(p, chain, (*top)->step))
            return false;
    return true;
}

static bool is_decimal(const struct token *token)
{
    return token->kind == TOKEN_NUMBER && token->literal.decimal;
}

static bool parse_infix(struct parser *p, struct chain *chain, struct waiting **top,
                        const struct operation *infix)
{
    const struct token *right = p->token + 1;
    right += is_symbol(right, "-") || is_symbol(right, "+");
    if (infix->precedence == BIT_XOR && is_decimal(p->token - 1) && is_decimal(right)) {
        error_set(p->err, "^ is exclusive or, not a power");
        error_hint(p->err, "for a power write **; for bits, write one number in hexadecimal");
        return error_place(p->err, p->token->place);
    }
    if (!pop_operators(p, chain, top, (int)infix->precedence + 1))
        return false;
    bool chained = infix->precedence == COMPARE && *top && (*top)->precedence == COMPARE;
    if (chained)
        (*top)->step.continues = true;
    /* A power groups from the right, so an earlier one goes on waiting. */
    if ((infix->precedence != POWER && !pop_operators(p, chain, top, (int)infix->precedence)) ||
        !push_operator(p, top, STEP_BINARY, infix))
        return false;
    (*top)->step.is_joined = chained;
    return true;
}

/* expression = {prefix} operand {infix {prefix} operand} */
static bool parse_expression(struct parser *p, struct step **steps)
{
    struct chain chain = {0};
    struct waiting *top = NULL;
    for (;;) {
        const struct operation *operation;
        while ((operation = operator_prefix(symbol_of(p->token)))) {
            if (operation->precedence == NOT && top && top->precedence > NOT)
                return unexpected(p, "a value");
            if (!push_operator(p, &top, STEP_UNARY, operation))
                return false;
        }
        if (!parse_operand(p, &chain))
            return false;
        if (!(operation = operator_infix(symbol_of(p->token))))
            break;
        if (!parse_infix(p, &chain, &top, operation))
            return false;
    }
    *steps = chain.first;
    return pop_operators(p, &chain, &top, 0);
}

/* statement = [targets "="] items */
static bool parse_statement(struct parser *p, struct statement *statement)
{
    const struct token *after = skip_targets(p->token);
    statement->place = p->token->place;
    if (after && is_symbol(after, "=") &&
        !(parse_targets(p, &statement->targets, &statement->unpacks) && accept(p, "=")))
        return false;
    struct step list = {STEP_LIST, .place = p->token->place};
    struct chain chain = {0};
    if (!parse_items(p, parse_element, "", &list) || !append_group(p, &chain, list))
        return false;
    statement->steps = chain.first;
    if (p->token->kind != TOKEN_END && p->token->kind != TOKEN_BREAK)
        return unexpected(p, "an operator or the end of the statement");
    return true;
}

static bool refuse_discard(const struct statement *statement, struct error *err)
{
    error_set(err, "the value of this statement is thrown away: only the last is the result");
    error_hint(err, "bind it to a name; for several results or checks, write a list, as in [a, b]");
    return error_place(err, statement->place);
}

bool syntax_parse(struct arena *arena, const char *program, size_t length, struct tree *tree,
                  struct error *err)
{
    if (length > SYNTAX_SIZE_MAX)
        return error_set(err, "the program is longer than the limit of 1 MiB");
    struct token *tokens;
    if (!lex(arena, program, length, &tokens, err))
        return false;
    *tree = (struct tree){0};
    struct parser p = {arena, program, tokens, err};
    const struct statement *last = NULL;
    for (struct statement **tail = &tree->statements;; last = *tail, tail = &(*tail)->next) {
        while (p.token->kind == TOKEN_BREAK)
            p.token++;
        if (p.token->kind == TOKEN_END)
            return tree->statements || error_set(err, "the program is empty");
        if (last && !last->targets)
            return refuse_discard(last, err);
        if (!(*tail = arena_alloc(arena, 1, sizeof **tail, err)) || !parse_statement(&p, *tail))
            return false;
    }
}
