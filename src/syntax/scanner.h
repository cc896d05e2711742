/* What the parts of the lexer share. */
#ifndef TENSQ_SYNTAX_SCANNER_H
#define TENSQ_SYNTAX_SCANNER_H

#include "syntax/lexer.h"

struct lexer {
    struct arena *arena;
    const char *program, *at, *end, *line;
    int depth; /* of brackets */
    bool is_open;
    struct token *tokens;
    size_t count;
    struct error *err;
};

/* Adds a token that begins here, or gives NULL with the error set. */
struct token *lexer_add(struct lexer *lexer, enum token_kind kind, const char *text);

void lexer_skip_blanks(struct lexer *lexer);

/* Adds the token that begins here, or several for an f-string. */
bool lexer_take(struct lexer *lexer);

bool lexer_enter_bracket(struct lexer *lexer);

/* Whether a string begins here, perhaps with a prefix. */
bool string_begins(const char *at);
bool string_take(struct lexer *lexer);

#endif
