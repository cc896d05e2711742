/* Lexing Python's strings: short and long, raw, and with fields. */
#include "syntax/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

struct quoting {
    char close[sizeof "\"\"\""];
    bool is_raw, has_fields;
};

bool string_begins(const char *at)
{
    size_t letters = strspn(at, "rRfF");
    return (at[letters] == '"' || at[letters] == '\'') &&
           (letters < 2 || (letters == 2 && tolower(at[0]) != tolower(at[1])));
}

/* Reads up to `most` digits, of which there must be at least `least`. Gives 0 if there are not. */
static uint32_t read_code(struct lexer *lexer, int base, size_t least, size_t most)
{
    char digits[9] = {0};
    size_t count = strspn(lexer->at, base == 8 ? "01234567" : "0123456789abcdefABCDEF");
    count = count < least ? 0 : count < most ? count : most;
    memcpy(digits, lexer->at, count);
    lexer->at += count;
    return (uint32_t)strtoul(digits, NULL, base);
}

/* After a backslash. As in Python, one that begins no escape stays. */
static bool take_escape(struct lexer *lexer, char **to)
{
    static const char written[] = "\\'\"/abfnrtv", meant[] = "\\'\"/\a\b\f\n\r\t\v";
    char letter = *lexer->at;
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (strchr(written, letter)) {
        *(*to)++ = meant[strchr(written, *lexer->at++) - written];
    } else if (syntax_line_end(lexer->at)) {
        lexer->at += syntax_line_end(lexer->at);
    } else if (digits == 0 && !strchr("01234567N", letter)) {
        *(*to)++ = '\\';
    } else {
        lexer->at += digits > 0;
        uint32_t code =
            digits > 0 ? read_code(lexer, 16, digits, digits) : read_code(lexer, 8, 1, 3);
        if (code == 0 || !utf8_is_character(code))
            return error_set(lexer->err, "this string has an escape that is not valid: \\%c",
                             letter);
        *to = utf8_put(*to, code);
    }
    return true;
}

static bool is_brace(const struct quoting *quoting, char byte)
{
    return quoting->has_fields && (byte == '{' || byte == '}');
}

/* The closing quote, or a brace that is not doubled; in a format, any brace. NULL if neither comes.
 */
static const char *find_text_end(struct lexer *lexer, const struct quoting *quoting, bool in_format)
{
    const char *at = lexer->at;
    while (strncmp(at, quoting->close, strlen(quoting->close)) != 0) {
        if (!*at || (!quoting->close[1] && syntax_line_end(at))) {
            lexer->is_open = quoting->close[1] && at == lexer->end;
            error_set(lexer->err, "this string is never closed");
            return NULL;
        }
        if (is_brace(quoting, *at) && (in_format || at[1] != *at))
            break;
        if (*at == '\\' && at[1] && !is_brace(quoting, at[1]))
            at += syntax_line_end(at + 1) ? 1 + syntax_line_end(at + 1) : 2;
        else
            at += 1 + is_brace(quoting, *at);
    }
    return at;
}

static bool take_text(struct lexer *lexer, const struct quoting *quoting, bool in_format)
{
    const char *end = find_text_end(lexer, quoting, in_format);
    char *to = end ? arena_alloc(lexer->arena, (size_t)(end - lexer->at) + 1, 1, lexer->err) : NULL;
    if (!to || !lexer_add(lexer, TOKEN_STRING, to))
        return false;
    while (lexer->at < end) {
        size_t line_end = syntax_line_end(lexer->at);
        if (*lexer->at == '\\' && !quoting->is_raw) {
            lexer->at++;
            if (!take_escape(lexer, &to))
                return false;
        } else {
            *to++ = line_end ? '\n' : *lexer->at;
            lexer->at += line_end ? line_end : 1U + is_brace(quoting, *lexer->at);
        }
    }
    return true;
}

static bool take_symbol(struct lexer *lexer, const char *symbol)
{
    struct token *token = lexer_add(lexer, TOKEN_SYMBOL, symbol);
    if (token)
        lexer->at += token->length = strlen(symbol);
    return token != NULL;
}

static bool take_parts(struct lexer *lexer, const struct quoting *quoting, bool in_format);

/* field = "{" expression ["="] ["!" letter] [":" parts] "}" */
static bool take_field(struct lexer *lexer, const struct quoting *quoting)
{
    if (!take_symbol(lexer, "{") || !lexer_enter_bracket(lexer))
        return false;
    for (int depth = lexer->depth;;) {
        lexer_skip_blanks(lexer);
        char byte = lexer->depth == depth ? *lexer->at : ' ';
        if (lexer->at == lexer->end || lexer->depth < depth)
            return error_set(lexer->err, "a field of this f-string is never closed");
        if (byte == ':' && !(take_symbol(lexer, ":") && take_parts(lexer, quoting, true)))
            return false;
        if (byte == ':' || byte == '}')
            break;
        if (byte == '!' && lexer->at[1] != '=' ? !take_symbol(lexer, "!") : !lexer_take(lexer))
            return false;
    }
    lexer->depth--;
    return *lexer->at == '}' ? take_symbol(lexer, "}")
                             : error_set(lexer->err, "a field of this f-string is never closed");
}

/* parts = text {field text}, between two tokens that mark it */
static bool take_parts(struct lexer *lexer, const struct quoting *quoting, bool in_format)
{
    if (!lexer_add(lexer, TOKEN_FORMAT, "") || !take_text(lexer, quoting, in_format))
        return false;
    while (*lexer->at == '{')
        if (!take_field(lexer, quoting) || !take_text(lexer, quoting, in_format))
            return false;
    if (*lexer->at == '}' && !in_format)
        return error_set(lexer->err, "this f-string has a single '}'") ||
               error_hint(lexer->err, "for the character itself, write }}");
    return lexer_add(lexer, TOKEN_FORMAT, "") != NULL;
}

bool string_take(struct lexer *lexer)
{
    struct quoting quoting = {0};
    size_t first = lexer->count, place = (size_t)(lexer->at - lexer->program);
    for (; isalpha((unsigned char)*lexer->at); lexer->at++)
        *(tolower(*lexer->at) == 'r' ? &quoting.is_raw : &quoting.has_fields) = true;
    size_t quotes = lexer->at[1] == *lexer->at && lexer->at[2] == *lexer->at ? 3 : 1;
    memcpy(quoting.close, lexer->at, quotes);
    lexer->at += quotes;
    if (!(quoting.has_fields ? take_parts : take_text)(lexer, &quoting, false))
        return false;
    lexer->at += quotes;
    lexer->tokens[first].place = place;
    lexer->tokens[first].length = (size_t)(lexer->at - lexer->program) - place;
    return true;
}
