/* Cutting a program into tokens. */
#ifndef TENSQ_SYNTAX_LEXER_H
#define TENSQ_SYNTAX_LEXER_H

#include "syntax/tree.h"

enum token_kind {
    TOKEN_END,
    TOKEN_BREAK, /* `;`, or a line end outside brackets */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL /* an operator, a bracket or a keyword */
};

struct token {
    enum token_kind kind;
    size_t place, length;
    const char *text; /* a name, a symbol, or a string's value; otherwise empty */
    struct literal literal;
};

/* The arena owns the tokens, of which the last is TOKEN_END. Their brackets nest no deeper than
 * SYNTAX_DEPTH_MAX. */
bool lex(struct arena *arena, const char *program, size_t length, struct token **tokens,
         struct error *err);

#endif
