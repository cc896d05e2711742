/* What the parsers of expressions and of statements share. */
#ifndef TENSQ_SYNTAX_PARSER_H
#define TENSQ_SYNTAX_PARSER_H

#include <string.h>

#include "syntax/lexer.h"

struct parser {
    struct arena *arena;
    const char *program;
    const struct token *token;
    struct tree *tree;
    int depth; /* of blocks and lambdas */
    bool in_function, in_loop;
    struct error *err;
};

/* An expression under construction. */
struct chain {
    struct step *first, *last;
};

static inline bool token_is(const struct token *token, const char *symbol)
{
    return token->kind == TOKEN_SYMBOL && *token->text == *symbol &&
           strcmp(token->text, symbol) == 0;
}

static inline bool parser_accept(struct parser *p, const char *symbol)
{
    bool found = token_is(p->token, symbol);
    p->token += found;
    return found;
}

static inline bool parser_at_break(const struct parser *p)
{
    return p->token->kind == TOKEN_END || p->token->kind == TOKEN_BREAK;
}

/* A name, or a keyword where it can only be a name. */
bool parser_at_word(const struct parser *p);

/* These set the error at the current token. */
bool parser_unexpected(struct parser *p, const char *wanted);
bool parser_refuse(struct parser *p, size_t place, const char *message, const char *hint);
bool parser_expect(struct parser *p, const char *symbol);

/* Counts one more level of nesting. The caller takes it off `depth` again. */
bool parser_enter(struct parser *p);

/* These give NULL with the error set. */
struct step *parser_append(struct parser *p, struct chain *chain, struct step model);

/* Adds an item at the current token to the list whose end is `*tail`. */
struct item *parser_add_item(struct parser *p, struct item ***tail);

/* The steps of the name that comes next. */
struct step *parser_take_name(struct parser *p);

/* In syntax/atoms.c: an atom with its subscripts, attributes and calls. */
bool parse_operand(struct parser *p, struct chain *chain);

/* Expressions with commas between them, which make a tuple, up to the end of a statement. */
bool parse_expressions(struct parser *p, struct step **steps);

/* The same for the targets of a `for`, which end before `in`. */
bool parse_loop_target(struct parser *p, struct step **target);

/* An error unless the expression can be assigned to. */
bool parser_check_target(struct parser *p, const struct step *target);

/* In syntax/expressions.c. */
bool parse_expression(struct parser *p, struct step **steps);

/* One that has no `if` or `lambda` outside brackets. */
bool parse_disjunction(struct parser *p, struct step **steps);

/* Up to and with the closing symbol. */
bool parse_parameters(struct parser *p, const char *close, struct definition *definition);

/* Says what the `and`, `or` and `not` at the top of an expression are for. */
void parser_mark_logic(struct step *steps, enum logic_role role);

/* In syntax/statements.c. */
bool parse_program(struct parser *p);

#endif
