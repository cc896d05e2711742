/* Parsing operators, with a stack of those that wait, and then conditional expressions and lambdas.
 */
#include "syntax/parser.h"

/* An operator that waits for its right operand. */
struct waiting {
    struct step step;
    enum precedence precedence;
    struct waiting *below;
};

static const char *symbol_of(const struct token *token)
{
    return token->kind == TOKEN_SYMBOL ? token->text : "";
}

static bool push_operator(struct parser *p, struct waiting **top, enum step_kind kind,
                          const struct operation *operation)
{
    struct waiting waiting = {{kind, p->token->place, operation->function, .operation = operation},
                              operation->precedence,
                              *top};
    p->token += strchr(operation->symbol, ' ') ? 2 : 1;
    return (*top = arena_copy(p->arena, &waiting, sizeof waiting, p->err)) != NULL;
}

/* Appends the waiting operators that bind at least this tightly. */
static bool pop_operators(struct parser *p, struct chain *chain, struct waiting **top, int least)
{
    for (; *top && (int)(*top)->precedence >= least; *top = (*top)->below) {
        (*top)->step.right = chain->last;
        struct step *step = parser_append(p, chain, (*top)->step);
        if (!step)
            return false;
        if (step->partner)
            step->partner->partner = step;
    }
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
    right += token_is(right, "-") || token_is(right, "+");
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
    struct step *step = &(*top)->step;
    step->is_joined = chained;
    step->left = chain->last;
    return infix->precedence > AND ||
           (step->partner =
                parser_append(p, chain, (struct step){STEP_SHORTCUT, .place = step->place}));
}

static const struct operation *next_infix(const struct token *token)
{
    if (token_is(token, "not"))
        return token_is(token + 1, "in") ? operator_infix("not in") : NULL;
    return operator_infix(token_is(token, "is") && token_is(token + 1, "not") ? "is not"
                                                                              : symbol_of(token));
}

/* disjunction = {prefix} operand {infix {prefix} operand} */
bool parse_disjunction(struct parser *p, struct step **steps)
{
    struct chain chain = {0};
    struct waiting *top = NULL;
    for (;;) {
        const struct operation *operation;
        while ((operation = operator_prefix(symbol_of(p->token)))) {
            if (operation->precedence == NOT && top && top->precedence > NOT)
                return parser_unexpected(p, "a value");
            if (!push_operator(p, &top, STEP_UNARY, operation))
                return false;
        }
        if (!parse_operand(p, &chain))
            return false;
        if (!(operation = next_infix(p->token)))
            break;
        if (!parse_infix(p, &chain, &top, operation))
            return false;
    }
    *steps = chain.first;
    return pop_operators(p, &chain, &top, 0);
}

/* Chains of `and` or `or` grow to the left, and those of `not` to the right. */
static void mark_from(struct step *last, enum logic_role role)
{
    while ((last->kind == STEP_BINARY || last->kind == STEP_UNARY) &&
           last->operation->kind >= OPERATOR_NOT) {
        last->role = role;
        if (last->kind == STEP_BINARY)
            mark_from(last->right, role);
        last = last->kind == STEP_BINARY ? last->left : last->right;
    }
}

void parser_mark_logic(struct step *steps, enum logic_role role)
{
    mark_from((struct step *)syntax_last_step(steps), role);
}

/* parameter = ["*" | "**"] name [":" expression] ["=" expression]
 * An annotation is read and dropped. */
static bool parse_parameter(struct parser *p, bool is_lambda, struct item *item,
                            const struct definition *definition)
{
    if (p->token->kind != TOKEN_NAME)
        return parser_unexpected(p, "the name of a parameter");
    item->name = p->token++->text;
    for (const struct item *other = definition->parameters; other != item; other = other->next)
        if (strcmp(other->name, item->name) == 0 || other->stars == 2 ||
            (other->stars && item->stars == 1))
            return parser_refuse(p, item->place,
                                 "this parameter repeats another, or comes after the one with **",
                                 "");
    if (!is_lambda && parser_accept(p, ":") && !parse_expression(p, &(struct step *){0}))
        return false;
    return item->stars || !parser_accept(p, "=") || parse_expression(p, &item->steps);
}

bool parse_parameters(struct parser *p, const char *close, struct definition *definition)
{
    enum { COUNT_MAX = 255 };
    struct item **tail = &definition->parameters;
    bool by_keyword = false;
    while (!parser_accept(p, close)) {
        int stars = parser_accept(p, "**") ? 2 : parser_accept(p, "*");
        by_keyword |= stars > 0;
        if (!(stars == 1 && token_is(p->token, ",")) && !parser_accept(p, "/")) {
            struct item *item = parser_add_item(p, &tail);
            if (!item)
                return false;
            if (definition->parameter_count++ == COUNT_MAX)
                return parser_refuse(p, item->place, "a function has at most 255 parameters", "");
            item->stars = stars;
            definition->positional_count += !by_keyword;
            if (!parse_parameter(p, *close == ':', item, definition))
                return false;
        }
        if (!token_is(p->token, close) && !parser_expect(p, ","))
            return false;
    }
    return true;
}

/* lambda = "lambda" parameters ":" expression */
static bool parse_lambda(struct parser *p, struct step **steps)
{
    struct definition *definition = arena_alloc(p->arena, 1, sizeof *definition, p->err);
    struct statement *body = arena_alloc(p->arena, 1, sizeof *body, p->err);
    struct step step = {STEP_FUNCTION, p->token++->place, .definition = definition};
    if (!definition || !body || !parser_enter(p) || !parse_parameters(p, ":", definition))
        return false;
    *body = (struct statement){STATEMENT_RETURN, p->token->place};
    definition->name = "lambda";
    definition->body = body;
    if (!parse_expression(p, &body->steps))
        return false;
    p->depth--;
    return (*steps = parser_append(p, &(struct chain){0}, step)) != NULL;
}

static bool parse_branch(struct parser *p, struct step **steps)
{
    return token_is(p->token, "lambda") ? parse_lambda(p, steps) : parse_disjunction(p, steps);
}

/* expression = {disjunction "if" disjunction "else"} (disjunction | lambda) */
bool parse_expression(struct parser *p, struct step **steps)
{
    if (!parse_branch(p, steps))
        return false;
    if (!token_is(p->token, "if"))
        return true;
    struct step choice = {STEP_CHOICE, .place = p->token->place};
    struct item **tail = &choice.items, *value = parser_add_item(p, &tail), *condition;
    if (!value)
        return false;
    value->steps = *steps;
    while (parser_accept(p, "if")) {
        if (!(condition = parser_add_item(p, &tail)) || !parse_disjunction(p, &condition->steps) ||
            !parser_expect(p, "else") || !(value = parser_add_item(p, &tail)) ||
            !parse_branch(p, &value->steps))
            return false;
        parser_mark_logic(condition->steps, LOGIC_CONDITION);
    }
    return (*steps = parser_append(p, &(struct chain){0}, choice)) != NULL;
}
