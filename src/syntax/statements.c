/* Parsing statements and blocks. Indentation counts only inside a block: that is the lines after
 * its header that are indented further than the header's line. */
#include "syntax/parser.h"

#include <stdio.h>

#include "base/sizes.h"

static bool parse_statement(struct parser *p, struct statement *statement);

struct indentation {
    const char *text;
    size_t length;
};

static struct indentation indentation_of(const struct parser *p, const struct token *token)
{
    return (struct indentation){p->program + token->line, strspn(p->program + token->line, " \t")};
}

/* Sets `order` as strcmp would for the widths. */
static bool compare_indentation(struct parser *p, const struct token *token,
                                struct indentation other, int *order)
{
    struct indentation own = indentation_of(p, token);
    *order = (own.length > other.length) - (own.length < other.length);
    return memcmp(own.text, other.text, *order < 0 ? own.length : other.length) == 0 ||
           parser_refuse(p, token->place,
                         "this line mixes tabs and spaces differently from those before it",
                         "indent with only one of them");
}

static const struct token *skip_breaks(const struct token *token)
{
    while (token->kind == TOKEN_BREAK)
        token++;
    return token;
}

static bool is_call(const struct step *step)
{
    return step->kind == STEP_CALL || step->kind == STEP_METHOD || step->kind == STEP_APPLY;
}

/* For a statement that is not the program's last. Whether a call gives a value shows when it runs.
 * A docstring and `...` do nothing. */
static bool check_discard(struct parser *p, struct statement *statement)
{
    if (statement->kind != STATEMENT_EXPRESSION || is_call(syntax_last_step(statement->steps)))
        return true;
    statement->kind = STATEMENT_PASS;
    return (!statement->steps->next &&
            (statement->steps->kind == STEP_STRING || statement->steps->kind == STEP_ELLIPSIS)) ||
           parser_refuse(p, statement->place,
                         "the value of this statement is thrown away: only the last is the result",
                         p->depth > 0 ? "it is inside a block: bind it to a name, print it, or put "
                                        "the result on a line after the block"
                                      : "bind it to a name; for several results or checks, write a "
                                        "list, as in [a, b]");
}

static struct statement *add_statement(struct parser *p, struct statement ***tail)
{
    struct statement *statement = arena_alloc(p->arena, 1, sizeof *statement, p->err);
    if (statement) {
        statement->place = p->token->place;
        **tail = statement;
        *tail = &statement->next;
    }
    return statement;
}

/* Moves to the block's next statement, if it has one. `level` is that of its first. */
static bool continue_block(struct parser *p, const struct token *header, const struct token *level,
                           bool *continues)
{
    const struct token *next = skip_breaks(p->token);
    int order = 0;
    *continues =
        next->kind != TOKEN_END && (level->line != header->line || next->line == header->line);
    if (*continues && next->line != header->line) {
        if (!compare_indentation(p, next, indentation_of(p, header), &order))
            return false;
        *continues = order > 0;
        if (*continues && !compare_indentation(p, next, indentation_of(p, level), &order))
            return false;
    }
    if (*continues && order != 0)
        return parser_refuse(p, next->place,
                             "this line is not indented as the others of its block are", "");
    p->token = *continues ? next : p->token;
    return true;
}

/* block = ":" statement {";" statement} | ":" and then indented lines */
static bool parse_block(struct parser *p, const struct token *header, struct statement **tail)
{
    bool continues;
    if (!parser_expect(p, ":") || !parser_enter(p))
        return false;
    const struct token *level = skip_breaks(p->token);
    if (!continue_block(p, header, level, &continues))
        return false;
    if (!continues)
        return parser_refuse(p, level->place, "expected an indented block",
                             "for an empty one, write pass");
    while (continues) {
        struct statement *statement = add_statement(p, &tail);
        if (!statement || !parse_statement(p, statement) || !check_discard(p, statement) ||
            !continue_block(p, header, level, &continues))
            return false;
    }
    p->depth--;
    return true;
}

/* Takes an `else` or `elif` that is indented as the header is, and gives it; or NULL. */
static const struct token *accept_branch(struct parser *p, const struct token *header,
                                         const char *keyword)
{
    const struct token *next = skip_breaks(p->token);
    if (!token_is(next, keyword) ||
        indentation_of(p, next).length != indentation_of(p, header).length)
        return NULL;
    p->token = next + 1;
    return next;
}

static bool parse_else(struct parser *p, const struct token *header, struct statement *statement)
{
    const struct token *branch = accept_branch(p, header, "else");
    return !branch || parse_block(p, branch, &statement->otherwise);
}

static bool parse_condition(struct parser *p, enum logic_role role, struct step **steps)
{
    if (!parse_expression(p, steps))
        return false;
    parser_mark_logic(*steps, role);
    return true;
}

/* if = "if" expression block {"elif" expression block} ["else" block] */
static bool parse_if(struct parser *p, struct statement *statement)
{
    for (const struct token *header = p->token - 1, *next;; header = next) {
        statement->kind = STATEMENT_IF;
        statement->place = p->token->place;
        if (!parse_condition(p, LOGIC_CONDITION, &statement->steps) ||
            !parse_block(p, header, &statement->body))
            return false;
        if (!(next = accept_branch(p, header, "elif")))
            return parse_else(p, header, statement);
        if (!(statement = add_statement(p, &(struct statement **){&statement->otherwise})))
            return false;
    }
}

/* loop = ("for" targets "in" expressions | "while" expression) block ["else" block] */
static bool parse_loop(struct parser *p, struct statement *statement)
{
    const struct token *header = p->token - 1;
    bool was_in_loop = p->in_loop;
    if (statement->kind == STATEMENT_FOR &&
        !(parser_add_item(p, &(struct item **){&statement->items}) &&
          parse_loop_target(p, &statement->items->steps)))
        return false;
    statement->place = p->token->place;
    if (statement->kind == STATEMENT_FOR ? !parse_expressions(p, &statement->steps)
                                         : !parse_condition(p, LOGIC_CONDITION, &statement->steps))
        return false;
    p->in_loop = true;
    bool parsed = parse_block(p, header, &statement->body);
    p->in_loop = was_in_loop;
    return parsed && parse_else(p, header, statement);
}

/* def = "def" name "(" parameters ")" ["->" expression] block */
static bool parse_def(struct parser *p, struct statement *statement)
{
    const struct token *header = p->token - 1;
    struct parser outer = *p;
    struct definition *definition = arena_alloc(p->arena, 1, sizeof *definition, p->err);
    struct item *target =
        definition ? parser_add_item(p, &(struct item **){&statement->items}) : NULL;
    if (!target || !(target->steps = parser_take_name(p)) || !parser_expect(p, "(") ||
        !parse_parameters(p, ")", definition) ||
        (parser_accept(p, "->") && !parse_expression(p, &(struct step *){0})))
        return false;
    definition->name = target->steps->text;
    p->in_function = true;
    p->in_loop = false;
    bool parsed = parse_block(p, header, &definition->body);
    p->in_function = outer.in_function;
    p->in_loop = outer.in_loop;
    return parsed && (statement->steps = parser_append(
                          p, &(struct chain){0},
                          (struct step){STEP_FUNCTION, target->place, .definition = definition}));
}

static bool parse_jump(struct parser *p, struct statement *statement)
{
    return p->in_loop || parser_refuse(p, statement->place, "this is outside any loop", "");
}

static bool parse_pass(struct parser *p, struct statement *statement)
{
    (void)p, (void)statement;
    return true;
}

static bool parse_return(struct parser *p, struct statement *statement)
{
    if (!p->in_function)
        return parser_refuse(p, statement->place, "return is outside any function",
                             "a program's result is its last statement");
    return parser_at_break(p) || parse_expressions(p, &statement->steps);
}

/* Expressions with commas between them, as the statement's items. */
static bool parse_list(struct parser *p, struct statement *statement)
{
    struct item **tail = &statement->items, *item;
    do {
        if (!(item = parser_add_item(p, &tail)) || !parse_expression(p, &item->steps))
            return false;
    } while (parser_accept(p, ",") && !token_is(p->token, ")"));
    return true;
}

static bool parse_del(struct parser *p, struct statement *statement)
{
    if (!parse_list(p, statement))
        return false;
    for (const struct item *item = statement->items; item; item = item->next)
        if (!syntax_is_place(item->steps, NULL))
            return parser_refuse(p, item->place,
                                 "cannot delete this: del takes names, with any subscripts", "");
    return true;
}

/* assert = "assert" expression ["," expression] */
static bool parse_assert(struct parser *p, struct statement *statement)
{
    statement->place = p->token->place;
    if (!parse_condition(p, LOGIC_CHECK, &statement->steps))
        return false;
    const struct step *last = syntax_last_step(statement->steps);
    if (last->kind == STEP_LIST && last->is_tuple)
        return parser_refuse(p, last->place, "in Python an assert of a tuple is always true",
                             "drop the parentheses, or for several checks write [a, b]");
    return !parser_accept(p, ",") || (parser_add_item(p, &(struct item **){&statement->items}) &&
                                      parse_expression(p, &statement->items->steps));
}

/* raise = "raise" name ["(" [expression {"," expression}] ")"] */
static bool parse_raise(struct parser *p, struct statement *statement)
{
    if (p->token->kind != TOKEN_NAME)
        return parser_unexpected(p, "an error, such as ValueError(\"why\")");
    statement->text = p->token++->text;
    return !parser_accept(p, "(") || parser_accept(p, ")") ||
           (parse_list(p, statement) && parser_expect(p, ")"));
}

/* module = name {"." name} */
static bool parse_module(struct parser *p, struct statement *statement)
{
    const struct token *first = p->token;
    do {
        if (!parser_take_name(p))
            return false;
    } while (parser_accept(p, "."));
    size_t length = p->token[-1].place + p->token[-1].length - first->place;
    p->tree->imports_numpy |= strcmp(first->text, "numpy") == 0;
    return (statement->text = arena_copy(p->arena, p->program + first->place, length, p->err)) !=
           NULL;
}

/* import = "import" module ["as" name] {"," module ["as" name]}
 * Each further module is a statement within the one before. Without `as`, `a.b` binds `a`. */
static bool parse_import(struct parser *p, struct statement *statement)
{
    for (;;) {
        const struct token *first = p->token;
        struct item *item = parser_add_item(p, &(struct item **){&statement->items});
        statement->kind = STATEMENT_IMPORT;
        if (!item || !parse_module(p, statement))
            return false;
        item->stars = !token_is(p->token, "as");
        item->steps = parser_accept(p, "as")
                          ? parser_take_name(p)
                          : parser_append(p, &(struct chain){0},
                                          (struct step){STEP_NAME, first->place, first->text});
        if (!item->steps || !parser_accept(p, ","))
            return item->steps != NULL;
        if (!(statement = add_statement(p, &(struct statement **){&statement->otherwise})))
            return false;
    }
}

/* from = "from" module "import" ("*" | members | "(" members ")") */
static bool parse_from(struct parser *p, struct statement *statement)
{
    if (!parse_module(p, statement) || !parser_expect(p, "import"))
        return false;
    if (parser_accept(p, "*"))
        return !p->in_function ||
               parser_refuse(p, statement->place, "import * cannot be in a function", "");
    bool is_enclosed = parser_accept(p, "(");
    struct item **tail = &statement->items, *item;
    do {
        if (!(item = parser_add_item(p, &tail)) || !(item->steps = parser_take_name(p)))
            return false;
        item->name = item->steps->text;
        if (parser_accept(p, "as") && !(item->steps = parser_take_name(p)))
            return false;
    } while (parser_accept(p, ",") && !token_is(p->token, ")"));
    return !is_enclosed || parser_expect(p, ")");
}

/* The operator of `+=` and its kin, or NULL. */
static const struct operation *augmenting(const struct token *token)
{
    char symbol[sizeof "**="] = "";
    if (token->kind != TOKEN_SYMBOL || token->length < 2 || token->text[token->length - 1] != '=')
        return NULL;
    memcpy(symbol, token->text, token->length - 1);
    return operator_infix(symbol);
}

/* Makes what has been parsed a target, and goes on with the value. */
static bool add_target(struct parser *p, struct statement *statement, struct item ***tail)
{
    struct item *target =
        parser_check_target(p, statement->steps) ? parser_add_item(p, tail) : NULL;
    if (target)
        target->steps = statement->steps;
    return target && parse_expressions(p, &statement->steps);
}

/* simple = expressions {"=" expressions} | target augmenting expressions
 *        | name ":" expression ["=" expressions] */
static bool parse_simple(struct parser *p, struct statement *statement)
{
    struct item **tail = &statement->items;
    if (!parse_expressions(p, &statement->steps))
        return false;
    const struct operation *operation = augmenting(p->token);
    if (operation) {
        statement->kind = STATEMENT_AUGMENT;
        if (!(statement->infix =
                  parser_append(p, &(struct chain){0},
                                (struct step){STEP_BINARY, p->token++->place, operation->function,
                                              .operation = operation})))
            return false;
        return (syntax_is_place(statement->steps, NULL) ||
                parser_refuse(p, statement->place,
                              "this operator needs one name on its left, with any subscripts",
                              "")) &&
               add_target(p, statement, &tail);
    }
    if (statement->steps->kind == STEP_NAME && !statement->steps->next && parser_accept(p, ":")) {
        statement->kind = STATEMENT_PASS;
        if (!parse_expression(p, &(struct step *){0}))
            return false;
    }
    while (parser_accept(p, "=")) {
        statement->kind = STATEMENT_ASSIGN;
        if (!add_target(p, statement, &tail))
            return false;
    }
    return true;
}

/* Python's other statements. Their words are names anywhere else. */
static bool refuse_foreign(struct parser *p)
{
    static const struct {
        const char *word, *hint;
    } foreign[] = {{"class", "keep the data in a record, and pass that to functions"},
                   {"try", "test for the condition with `if`"},
                   {"with", "inputs and outputs are named on the command line; unindent the block"},
                   {"global", "pass the value in, and return the new one"},
                   {"nonlocal", "pass the value in, and return the new one"},
                   {"yield", "append to a list, or write a generator expression"}};
    const struct token *next = p->token + (p->token->kind != TOKEN_END);
    if (token_is(p->token, "@"))
        return parser_refuse(p, p->token->place, "there are no decorators",
                             "write f = decorate(f) after the definition");
    if (p->token->kind != TOKEN_NAME ||
        !(next->kind == TOKEN_NAME || next->kind == TOKEN_NUMBER || token_is(next, ":")))
        return true;
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        if (strcmp(p->token->text, foreign[i].word) == 0) {
            error_set(p->err, "there is no `%s`", foreign[i].word);
            error_hint(p->err, "%s", foreign[i].hint);
            return error_place(p->err, p->token->place);
        }
    }
    return true;
}

static bool parse_statement(struct parser *p, struct statement *statement)
{
    static const struct {
        const char *keyword;
        enum statement_kind kind;
        bool (*parse)(struct parser *p, struct statement *statement);
    } forms[] = {
        {"if", STATEMENT_IF, parse_if},          {"for", STATEMENT_FOR, parse_loop},
        {"while", STATEMENT_WHILE, parse_loop},  {"def", STATEMENT_DEFINE, parse_def},
        {"break", STATEMENT_BREAK, parse_jump},  {"continue", STATEMENT_CONTINUE, parse_jump},
        {"pass", STATEMENT_PASS, parse_pass},    {"return", STATEMENT_RETURN, parse_return},
        {"del", STATEMENT_DELETE, parse_del},    {"assert", STATEMENT_ASSERT, parse_assert},
        {"raise", STATEMENT_RAISE, parse_raise}, {"import", STATEMENT_IMPORT, parse_import},
        {"from", STATEMENT_IMPORT, parse_from}};
    size_t i = p->token->kind == TOKEN_SYMBOL && token_is(p->token + 1, "=") ? COUNT_OF(forms) : 0;
    while (i < COUNT_OF(forms) && !parser_accept(p, forms[i].keyword))
        i++;
    statement->kind = i < COUNT_OF(forms) ? forms[i].kind : STATEMENT_EXPRESSION;
    if (i < COUNT_OF(forms) ? !forms[i].parse(p, statement)
                            : !refuse_foreign(p) || !parse_simple(p, statement))
        return false;
    return parser_at_break(p) || parser_unexpected(p, "an operator or the end of the statement");
}

bool parse_program(struct parser *p)
{
    struct statement **tail = &p->tree->statements, *last = NULL;
    while ((p->token = skip_breaks(p->token))->kind != TOKEN_END)
        if ((last && !check_discard(p, last)) || !(last = add_statement(p, &tail)) ||
            !parse_statement(p, last))
            return false;
    return last || error_set(p->err, "the program is empty");
}
