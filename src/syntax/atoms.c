/* Parsing operands: literals, names, what is in brackets, and the subscripts and calls after them.
 */
#include "syntax/parser.h"

#include "base/sizes.h"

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

static bool ends_items(const struct parser *p, const char *close, const struct step *step)
{
    return token_is(p->token, close) || (step->count > 0 && parser_at_break(p));
}

/* items = [item {"," item} [","]], up to but without the closing symbol or the statement's end */
static bool parse_items(struct parser *p, item_parser *parse_item, const char *close,
                        struct step *step)
{
    struct item **tail = &step->items;
    step->is_plain = true;
    while (!ends_items(p, close, step)) {
        struct item *item = parser_add_item(p, &tail);
        if (!item || !parse_item(p, item))
            return false;
        step->count++;
        step->has_stars |= item->stars > 0;
        step->is_plain &= !item->stars && is_plain(item->steps);
        if (!parser_accept(p, ","))
            break;
        step->is_tuple = true;
    }
    return true;
}

static bool expect_close(struct parser *p, const char *close)
{
    char wanted[] = "',' or '?'";
    *strchr(wanted, '?') = *close;
    return parser_accept(p, close) || parser_unexpected(p, wanted);
}

/* element = ["*"] expression */
static bool parse_element(struct parser *p, struct item *item)
{
    item->stars = parser_accept(p, "*");
    return parse_expression(p, &item->steps);
}

static bool parse_loop_element(struct parser *p, struct item *item)
{
    struct chain chain = {0};
    item->stars = parser_accept(p, "*");
    bool parsed = parse_operand(p, &chain);
    item->steps = chain.first;
    return parsed;
}

/* Appends a list, or its one expression if that had no comma to make it a list. */
static bool append_group(struct parser *p, struct chain *chain, struct step list)
{
    list.is_tuple |= list.count == 0;
    if (list.count != 1 || list.is_tuple || list.has_stars)
        return parser_append(p, chain, list);
    *(chain->last ? &chain->last->next : &chain->first) = list.items->steps;
    chain->last = list.items->steps;
    while (chain->last->next)
        chain->last = chain->last->next;
    return true;
}

static bool parse_group(struct parser *p, item_parser *parse_item, const char *close,
                        struct step **steps)
{
    struct step list = {STEP_LIST, .place = p->token->place};
    struct chain chain = {0};
    if (token_is(p->token, close))
        return parser_unexpected(p, "a value");
    if (!parse_items(p, parse_item, close, &list) || !append_group(p, &chain, list))
        return false;
    *steps = chain.first;
    return true;
}

bool parse_expressions(struct parser *p, struct step **steps)
{
    return parse_group(p, parse_element, "=", steps);
}

bool syntax_is_place(const struct step *step, const struct step *end)
{
    if (step->kind != STEP_NAME)
        return false;
    for (step = step->next; step != end; step = step->next)
        if (step->kind != STEP_INDEX && step->kind != STEP_ATTRIBUTE)
            return false;
    return true;
}

bool parser_check_target(struct parser *p, const struct step *target)
{
    int stars = 0;
    if (target->kind != STEP_LIST || target->next)
        return syntax_is_place(target, NULL) ||
               parser_refuse(p, target->place,
                             "cannot assign to this: a target is a name, with any subscripts",
                             "to compare, write ==");
    for (const struct item *item = target->items; item; item = item->next) {
        if ((stars += item->stars) > 1)
            return parser_refuse(p, item->place, "only one of the targets can have a star", "");
        if (!parser_check_target(p, item->steps))
            return false;
    }
    return true;
}

bool parse_loop_target(struct parser *p, struct step **target)
{
    if (p->token->kind != TOKEN_NAME &&
        (p->token->kind != TOKEN_SYMBOL || !strchr("([*", *p->token->text)))
        return parser_unexpected(p, "a name");
    return parse_group(p, parse_loop_element, "in", target) && parser_check_target(p, *target) &&
           parser_expect(p, "in");
}

/* clauses = "for" targets "in" disjunction {"for" targets "in" disjunction | "if" disjunction}
 * Makes the step a comprehension of the item. */
static bool parse_clauses(struct parser *p, enum comprehension_kind kind, const struct item *item,
                          struct step *step)
{
    struct comprehension *c = arena_alloc(p->arena, 1, sizeof *c, p->err);
    if (!c)
        return false;
    if (item->stars)
        return parser_refuse(p, item->place, "a comprehension cannot spread its items",
                             "add a second `for`");
    *c = (struct comprehension){kind, item->key, item->steps};
    *step = (struct step){STEP_COMPREHENSION, step->place, .comprehension = c};
    for (int loop = -1; token_is(p->token, "for") || token_is(p->token, "if"); c->clause_count++) {
        if (!(c->clauses = arena_grow(p->arena, c->clauses, (size_t)c->clause_count,
                                      sizeof *c->clauses, p->err)))
            return false;
        struct clause *clause = &c->clauses[c->clause_count];
        if (token_is(p->token++, "for") && !parse_loop_target(p, &clause->target))
            return false;
        clause->place = p->token->place;
        clause->loop = loop;
        if (!parse_disjunction(p, &clause->steps))
            return false;
        if (clause->target)
            loop = c->clause_count;
        else
            parser_mark_logic(clause->steps, LOGIC_CONDITION);
    }
    return true;
}

/* After an opening bracket: items, or one item and clauses, and the closing bracket. */
static bool parse_bracketed(struct parser *p, item_parser *parse_item, const char *close,
                            enum comprehension_kind kind, struct step *step)
{
    if (!parse_items(p, parse_item, close, step))
        return false;
    if (step->count != 1 || step->is_tuple || !token_is(p->token, "for"))
        return expect_close(p, close);
    return parse_clauses(p, kind, step->items, step) && parser_expect(p, close);
}

/* argument = [name "=" | "*" | "**"] expression | expression clauses */
static bool parse_argument(struct parser *p, struct item *item)
{
    if (p->token->kind == TOKEN_NAME && token_is(p->token + 1, "=")) {
        item->name = p->token->text;
        p->token += 2;
    } else {
        item->stars = parser_accept(p, "**") ? 2 : parser_accept(p, "*");
    }
    struct step generator = {.place = item->place};
    if (!parse_expression(p, &item->steps))
        return false;
    return !token_is(p->token, "for") ||
           (parse_clauses(p, COMPREHENSION_GENERATOR, item, &generator) &&
            (item->steps = parser_append(p, &(struct chain){0}, generator)));
}

/* field = (name | expression) ":" expression | "**" expression */
static bool parse_field(struct parser *p, struct item *item)
{
    if (parser_accept(p, "**")) {
        item->stars = 2;
        return parse_expression(p, &item->steps);
    }
    if (parser_at_word(p) && token_is(p->token + 1, ":") && p->token->kind != TOKEN_NUMBER) {
        item->name = p->token++->text;
        item->key =
            parser_append(p, &(struct chain){0}, (struct step){STEP_NAME, item->place, item->name});
    } else if (!parse_expression(p, &item->key)) {
        return false;
    }
    if (!token_is(p->token, ":"))
        return parser_unexpected(p, "':'") ||
               error_hint(p->err, "there are no sets: use a list, or unique(x)");
    p->token++;
    return item->key && parse_expression(p, &item->steps);
}

/* subscript = expression | [expression] ":" [expression] [":" [expression]] */
static bool parse_subscript(struct parser *p, struct item *item)
{
    if (!token_is(p->token, ":") && !parse_element(p, item))
        return false;
    if (!token_is(p->token, ":"))
        return true;
    struct item *parts = arena_alloc(p->arena, 3, sizeof *parts, p->err);
    if (!parts)
        return false;
    parts[0].steps = item->steps;
    for (int i = 1; i < 3 && parser_accept(p, ":"); i++)
        if (!token_is(p->token, ":") && !token_is(p->token, ",") && !token_is(p->token, "]") &&
            !parse_expression(p, &parts[i].steps))
            return false;
    parts[0].next = &parts[1];
    parts[1].next = &parts[2];
    struct step slice = {STEP_SLICE, item->place, .items = parts, .count = 3};
    return (item->steps = parser_append(p, &(struct chain){0}, slice)) != NULL;
}

static bool add_text(struct parser *p, struct item ***tail, const char *text)
{
    struct item *item = text ? parser_add_item(p, tail) : NULL;
    return item && (item->steps = parser_append(p, &(struct chain){0},
                                                (struct step){STEP_STRING, item->place, text}));
}

static bool parse_strings(struct parser *p, struct step *step);

/* field = "{" expressions ["="] ["!" letter] [":" strings] "}" */
static bool parse_format_field(struct parser *p, struct item ***tail)
{
    struct item field = {.place = p->token++->place};
    if (!parse_expressions(p, &field.steps))
        return false;
    bool echoes = parser_accept(p, "=");
    if (echoes && !add_text(p, tail,
                            arena_copy(p->arena, p->program + field.place + 1,
                                       p->token->place - field.place - 1, p->err)))
        return false;
    if (parser_accept(p, "!")) {
        if (p->token->kind != TOKEN_NAME || p->token->length != 1 || !strchr("rs", *p->token->text))
            return parser_unexpected(p, "r or s");
        field.conversion = *p->token++->text;
    }
    struct step format = {.place = p->token->place};
    if (parser_accept(p, ":") &&
        !(parse_strings(p, &format) && (field.key = parser_append(p, &(struct chain){0}, format))))
        return false;
    if (echoes && !field.key && !field.conversion)
        field.conversion = 'r';
    struct item *item = parser_add_item(p, tail);
    if (item)
        *item = field;
    return item && parser_expect(p, "}");
}

/* strings = (string | f-string) {string | f-string}, which are joined */
static bool parse_strings(struct parser *p, struct step *step)
{
    struct item **tail = &step->items;
    for (bool in_format = false;;) {
        if (p->token->kind == TOKEN_FORMAT) {
            in_format = !in_format;
            p->token++;
        } else if (p->token->kind == TOKEN_STRING) {
            if (!add_text(p, &tail, p->token++->text))
                return false;
        } else if (!in_format) {
            break;
        } else if (!parse_format_field(p, &tail)) {
            return false;
        }
    }
    step->kind = STEP_FORMAT;
    if (step->items && !step->items->next)
        *step = (struct step){STEP_STRING, step->place, step->items->steps->text};
    return true;
}

/* call = "(" arguments ")" */
static bool parse_arguments(struct parser *p, struct step *step)
{
    return parse_items(p, parse_argument, ")", step) && expect_close(p, ")");
}

/* atom = number | strings | "..." | name [call] | "(" items ")" | "[" items "]" | "{" fields "}",
 * where one item or field may have clauses */
static bool parse_atom(struct parser *p, struct chain *chain)
{
    const struct token *token = p->token;
    struct step step = {STEP_LIST, token->place, .text = token->text};
    bool parsed = true;
    if (token->kind == TOKEN_NUMBER) {
        step.kind = STEP_NUMBER;
        step.literal = p->token++->literal;
    } else if (token->kind == TOKEN_STRING || token->kind == TOKEN_FORMAT) {
        parsed = parse_strings(p, &step);
    } else if (token->kind == TOKEN_NAME) {
        p->token++;
        step.kind = parser_accept(p, "(") ? STEP_CALL : STEP_NAME;
        parsed = step.kind == STEP_NAME || parse_arguments(p, &step);
    } else if (parser_accept(p, "...")) {
        step.kind = STEP_ELLIPSIS;
    } else if (parser_accept(p, "(")) {
        parsed = parse_bracketed(p, parse_element, ")", COMPREHENSION_GENERATOR, &step);
        if (parsed && step.kind == STEP_LIST)
            return append_group(p, chain, step);
    } else if (parser_accept(p, "[")) {
        parsed = parse_bracketed(p, parse_element, "]", COMPREHENSION_LIST, &step);
        step.is_tuple = false;
    } else if (parser_accept(p, "{")) {
        step.kind = STEP_RECORD;
        parsed = parse_bracketed(p, parse_field, "}", COMPREHENSION_RECORD, &step);
    } else {
        return parser_unexpected(p, "a value");
    }
    return parsed && parser_append(p, chain, step);
}

static bool parse_index(struct parser *p, struct step *step)
{
    if (token_is(p->token, "]"))
        return parser_unexpected(p, "an index");
    if (!parse_items(p, parse_subscript, "]", step) || !expect_close(p, "]"))
        return false;
    step->is_tuple |= step->has_stars;
    const struct step *only = step->is_tuple ? NULL : step->items->steps;
    if (only && only->kind == STEP_LIST && only->is_tuple && !only->next) {
        step->items = only->items;
        step->count = only->count;
        step->has_stars = only->has_stars;
        step->is_tuple = true;
    }
    return true;
}

/* operand = atom {"." name [call] | "[" subscripts "]" | call} */
bool parse_operand(struct parser *p, struct chain *chain)
{
    struct step *before = chain->last;
    for (bool parsed = parse_atom(p, chain); parsed;) {
        struct step step = {STEP_INDEX, .place = p->token->place};
        if (parser_accept(p, "[")) {
            parsed = parse_index(p, &step);
        } else if (parser_accept(p, "(")) {
            step.kind = STEP_APPLY;
            parsed = parse_arguments(p, &step);
        } else if (!parser_accept(p, ".")) {
            return true;
        } else if (!parser_at_word(p)) {
            return parser_unexpected(p, "a name after '.'");
        } else {
            step = (struct step){STEP_ATTRIBUTE, p->token->place, .text = p->token->text,
                                 .partner = before ? before->next : chain->first};
            p->token++;
            step.kind = parser_accept(p, "(") ? STEP_METHOD : STEP_ATTRIBUTE;
            parsed = step.kind == STEP_ATTRIBUTE || parse_arguments(p, &step);
        }
        parsed = parsed && parser_append(p, chain, step);
    }
    return false;
}
