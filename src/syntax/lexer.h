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
    TOKEN_FORMAT, /* begins an f-string: strings and fields in braces follow, and then another */
    TOKEN_SYMBOL  /* an operator, a bracket or a keyword */
};

struct token {
    enum token_kind kind;
    size_t place, length;
    size_t line;      /* the place of its line, or of the first that this one continues */
    const char *text; /* a name, a symbol, or a string's value; otherwise empty */
    struct literal literal;
};

/* The arena owns the tokens, of which the last is TOKEN_END. Their brackets nest no deeper than
 * SYNTAX_DEPTH_MAX. `is_open` says whether the text ends within a bracket or a long string, or
 * after a backslash. */
bool lex(struct arena *arena, const char *program, size_t length, struct token **tokens,
         bool *is_open, struct error *err);

#endif
