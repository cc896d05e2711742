/* The lexer. Numbers, strings and comments are Python's. */
#include "syntax/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"

struct lexer {
    struct arena *arena;
    const char *program, *at, *end;
    int depth;
    struct error *err;
};

/* Longer ones first. */
static const char *const symbols[] = {
    "...", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "@", "&",
    "|",   "^",  "~",  "<",  ">",  "=",  "(",  ")",  "[",  "]", "{", "}", ",", ":", "."};
static const char *const keywords[] = {"and", "or", "not", "for", "in", "if", "else"};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

bool syntax_is_name(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!is_name_byte(text[i]))
            return false;
    return length > 0 && !isdigit((unsigned char)text[0]);
}

static bool lex_name(struct lexer *lexer, struct token *token)
{
    const char *start = lexer->at;
    while (is_name_byte(*lexer->at))
        lexer->at++;
    token->kind = TOKEN_NAME;
    token->text = arena_copy(lexer->arena, start, (size_t)(lexer->at - start), lexer->err);
    for (size_t i = 0; token->text && i < COUNT_OF(keywords); i++)
        if (strcmp(token->text, keywords[i]) == 0)
            token->kind = TOKEN_SYMBOL;
    return token->text != NULL;
}

static int base_of(const char *number)
{
    int letter = number[0] == '0' ? tolower((unsigned char)number[1]) : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* Takes all that could belong to a number, so that a fault in one is reported as that. */
static void skip_number(struct lexer *lexer, bool decimal)
{
    bool point_allowed = decimal;
    for (;; lexer->at++) {
        char byte = *lexer->at;
        if (byte == '.' && point_allowed)
            point_allowed = false;
        else if ((byte == '+' || byte == '-') && decimal &&
                 tolower((unsigned char)lexer->at[-1]) == 'e')
            point_allowed = false;
        else if (!is_name_byte(byte))
            return;
    }
}

static bool is_digit_of(char byte, int base)
{
    return base == 16 ? isxdigit((unsigned char)byte) : isdigit((unsigned char)byte);
}

/* Removes each underscore that stands between digits, or between a prefix such as 0x and a digit.
 * Any other stays, and spoils the number. */
static void drop_underscores(char *digits, int base)
{
    char *to = digits;
    bool after_digit = base != 10;
    for (const char *from = digits; *from; after_digit = is_digit_of(*from++, base))
        if (*from != '_' || !after_digit || !is_digit_of(from[1], base))
            *to++ = *from;
    *to = '\0';
}

/* Reads as much as is an integer, and sets `end` to what follows. */
static bool read_digits(struct lexer *lexer, char *digits, int base, uint64_t *integer, char **end)
{
    *end = digits;
    while (is_digit_of(**end, base))
        ++*end;
    if (**end)
        return true;
    errno = 0;
    *integer = strtoull(digits, end, base);
    if (errno == ERANGE) {
        error_set(lexer->err, "this integer does not fit in 64 bits");
        return error_hint(lexer->err, "write it as a float, as in 1e20");
    }
    if (base == 10 && *digits == '0' && *integer != 0) {
        error_set(lexer->err, "an integer cannot have leading zeros");
        return error_hint(lexer->err, "drop them, or for octal write 0o%s", digits + 1);
    }
    return true;
}

static bool lex_number(struct lexer *lexer, struct token *token)
{
    const char *start = lexer->at;
    int base = base_of(start);
    skip_number(lexer, base == 10);
    int length = (int)(lexer->at - start);
    char *digits = arena_copy(lexer->arena, start, (size_t)length, lexer->err), *end;
    if (!digits)
        return false;
    digits += base == 10 ? 0 : strlen("0x");
    drop_underscores(digits, base);
    struct literal *literal = &token->literal;
    token->kind = TOKEN_NUMBER;
    literal->decimal = base == 10;
    if (base == 10 && strpbrk(digits, ".eEjJ")) {
        literal->real = strtod(digits, &end);
        literal->kind = tolower((unsigned char)*end) == 'j' ? LITERAL_IMAGINARY : LITERAL_REAL;
        end += literal->kind == LITERAL_IMAGINARY;
    } else if (!read_digits(lexer, digits, base, &literal->integer, &end)) {
        return false;
    }
    return (end > digits && *end == '\0') ||
           error_set(lexer->err, "'%.*s' is not a number", length, start);
}

/* After a backslash. */
static bool lex_escape(struct lexer *lexer, char **to)
{
    static const char written[] = "\\'\"/bfnrt", meant[] = "\\'\"/\b\f\n\r\t";
    char letter = *lexer->at++;
    const char *simple = strchr(written, letter);
    if (simple) {
        *(*to)++ = meant[simple - written];
        return true;
    }
    size_t count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    char digits[9] = {0};
    if (strspn(lexer->at, "0123456789abcdefABCDEF") >= count)
        memcpy(digits, lexer->at, count);
    uint32_t code = (uint32_t)strtoul(digits, NULL, 16);
    if (code == 0 || !utf8_is_character(code))
        return error_set(lexer->err, "this string has an escape that is not valid: \\%c", letter);
    lexer->at += count;
    *to = utf8_put(*to, code);
    return true;
}

static bool lex_string(struct lexer *lexer, struct token *token)
{
    char quote = *lexer->at++;
    const char *close = lexer->at;
    for (; *close != quote; close += *close == '\\' && close[1] ? 2 : 1)
        if (strchr("\r\n", *close))
            return error_set(lexer->err, "this string is never closed");
    char *to = arena_alloc(lexer->arena, (size_t)(close - lexer->at) + 1, 1, lexer->err);
    token->kind = TOKEN_STRING;
    token->text = to;
    while (to && lexer->at < close) {
        if (*lexer->at++ != '\\')
            *to++ = lexer->at[-1];
        else if (!lex_escape(lexer, &to))
            return false;
    }
    lexer->at++;
    return to != NULL;
}

static bool lex_symbol(struct lexer *lexer, struct token *token)
{
    char byte = *lexer->at;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (byte != symbols[i][0] || strncmp(lexer->at, symbols[i], strlen(symbols[i])) != 0)
            continue;
        token->kind = TOKEN_SYMBOL;
        token->text = symbols[i];
        lexer->at += strlen(symbols[i]);
        lexer->depth += strchr("([{", byte) ? 1 : strchr(")]}", byte) && lexer->depth > 0 ? -1 : 0;
        return lexer->depth <= SYNTAX_DEPTH_MAX ||
               error_set(lexer->err, "brackets nest deeper than the limit of %d", SYNTAX_DEPTH_MAX);
    }
    if (!isprint((unsigned char)byte))
        return error_set(lexer->err,
                         "unexpected byte 0x%02x: outside strings and comments a "
                         "program is ASCII",
                         (unsigned char)byte);
    error_set(lexer->err, "unexpected character '%c'", byte);
    return byte == '!' && error_hint(lexer->err, "write `not x` or `~x`");
}

static void skip_blanks(struct lexer *lexer)
{
    for (;;) {
        lexer->at += strspn(lexer->at, lexer->depth > 0 ? " \t\f\r\n" : " \t\f");
        if (*lexer->at == '#')
            lexer->at += strcspn(lexer->at, "\r\n");
        else if (*lexer->at == '\\' && syntax_line_end(lexer->at + 1) > 0)
            lexer->at += 1 + syntax_line_end(lexer->at + 1);
        else
            return;
    }
}

static bool lex_token(struct lexer *lexer, struct token *token)
{
    unsigned char byte = (unsigned char)*lexer->at;
    if (lexer->at == lexer->end)
        return true;
    if (byte == '\n' || byte == '\r' || byte == ';') {
        token->kind = TOKEN_BREAK;
        lexer->at++;
        return true;
    }
    if (isdigit(byte) || (byte == '.' && isdigit((unsigned char)lexer->at[1])))
        return lex_number(lexer, token);
    if (is_name_byte((char)byte))
        return lex_name(lexer, token);
    return byte == '"' || byte == '\'' ? lex_string(lexer, token) : lex_symbol(lexer, token);
}

bool lex(struct arena *arena, const char *program, size_t length, struct token **tokens,
         struct error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct lexer lexer = {arena, program, program, program + length, .err = err};
    if (strncmp(program, byte_order_mark, strlen(byte_order_mark)) == 0)
        lexer.at += strlen(byte_order_mark);
    struct token *all = NULL;
    for (size_t count = 0; count == 0 || all[count - 1].kind != TOKEN_END; count++) {
        if (!(all = arena_grow(arena, all, count, sizeof *all, err)))
            return false;
        skip_blanks(&lexer);
        size_t place = (size_t)(lexer.at - program);
        all[count] = (struct token){.place = place, .text = ""};
        if (!lex_token(&lexer, &all[count]))
            return error_place(err, place);
        all[count].length = (size_t)(lexer.at - program) - place;
    }
    *tokens = all;
    return true;
}
