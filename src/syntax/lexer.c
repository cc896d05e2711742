/* The lexer. Numbers and comments are Python's. */
#include "syntax/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"
#include "syntax/scanner.h"

/* Longer ones first. */
static const char *const symbols[] = {
    "...", "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "->", "+=",
    "-=",  "*=",  "/=",  "%=",  "@=",  "&=", "|=", "^=", "+",  "-",  "*",  "/",  "%",  "@",  "&",
    "|",   "^",   "~",   "<",   ">",   "=",  "(",  ")",  "[",  "]",  "{",  "}",  ",",  ":",  "."};

static const char *const keywords[] = {"and",   "or",     "not",    "in",     "is",    "if",
                                       "elif",  "else",   "for",    "while",  "break", "continue",
                                       "pass",  "def",    "lambda", "return", "del",   "assert",
                                       "raise", "import", "from",   "as"};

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
        if (*token->text == *keywords[i] && strcmp(token->text, keywords[i]) == 0)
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
static bool read_digits(struct lexer *lexer, char *digits, int base, struct literal *literal,
                        char **end)
{
    __extension__ __int128 integer = 0;
    bool overflows = false;
    for (*end = digits; isxdigit((unsigned char)**end); ++*end) {
        int digit =
            isdigit((unsigned char)**end) ? **end - '0' : tolower((unsigned char)**end) - 'a' + 10;
        if (digit >= base)
            break;
        overflows |= __builtin_mul_overflow(integer, base, &integer) ||
                     __builtin_add_overflow(integer, digit, &integer);
    }
    literal->integer = integer;
    if (**end)
        return true;
    if (overflows) {
        error_set(lexer->err, "this integer does not fit in 128 bits");
        return error_hint(lexer->err, "write it as a float, as in 1e40");
    }
    if (base == 10 && *digits == '0' && integer != 0) {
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
    } else if (!read_digits(lexer, digits, base, literal, &end)) {
        return false;
    }
    return (end > digits && *end == '\0') ||
           error_set(lexer->err, "'%.*s' is not a number", length, start);
}

bool lexer_enter_bracket(struct lexer *lexer)
{
    return ++lexer->depth <= SYNTAX_DEPTH_MAX ||
           error_set(lexer->err, "brackets nest deeper than the limit of %d", SYNTAX_DEPTH_MAX);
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
        lexer->depth -= strchr(")]}", byte) && lexer->depth > 0;
        return !strchr("([{", byte) || lexer_enter_bracket(lexer);
    }
    if (!isprint((unsigned char)byte))
        return error_set(lexer->err,
                         "unexpected byte 0x%02x: outside strings and comments a "
                         "program is ASCII",
                         (unsigned char)byte);
    error_set(lexer->err, "unexpected character '%c'", byte);
    return byte == '!' && error_hint(lexer->err, "write `not x` or `~x`");
}

void lexer_skip_blanks(struct lexer *lexer)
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

struct token *lexer_add(struct lexer *lexer, enum token_kind kind, const char *text)
{
    struct token *all =
        arena_grow(lexer->arena, lexer->tokens, lexer->count, sizeof *all, lexer->err);
    if (!all)
        return NULL;
    lexer->tokens = all;
    all[lexer->count] =
        (struct token){kind, (size_t)(lexer->at - lexer->program),
                       .line = (size_t)(lexer->line - lexer->program), .text = text};
    return &all[lexer->count++];
}

static bool lex_token(struct lexer *lexer, struct token *token)
{
    unsigned char byte = (unsigned char)*lexer->at;
    if (lexer->at == lexer->end)
        return true;
    if (byte == '\n' || byte == '\r' || byte == ';') {
        token->kind = TOKEN_BREAK;
        lexer->at++;
        lexer->line = byte == ';' ? lexer->line : lexer->at;
        return true;
    }
    if (isdigit(byte) || (byte == '.' && isdigit((unsigned char)lexer->at[1])))
        return lex_number(lexer, token);
    lexer->is_open = byte == '\\' && lexer->at + 1 == lexer->end;
    return is_name_byte((char)byte) ? lex_name(lexer, token) : lex_symbol(lexer, token);
}

bool lexer_take(struct lexer *lexer)
{
    size_t place = (size_t)(lexer->at - lexer->program);
    if (string_begins(lexer->at))
        return string_take(lexer) || error_place(lexer->err, place);
    struct token *token = lexer_add(lexer, TOKEN_END, "");
    if (!token || !lex_token(lexer, token))
        return error_place(lexer->err, place);
    token->length = (size_t)(lexer->at - lexer->program) - place;
    return true;
}

bool lex(struct arena *arena, const char *program, size_t length, struct token **tokens,
         bool *is_open, struct error *err)
{
    const char *start = program + utf8_mark_size(program);
    struct lexer lexer = {arena, program, start, program + length, start, .err = err};
    bool sound = true;
    while (sound && (lexer.count == 0 || lexer.tokens[lexer.count - 1].kind != TOKEN_END)) {
        lexer_skip_blanks(&lexer);
        sound = lexer_take(&lexer);
    }
    *is_open = lexer.is_open || (sound && lexer.depth > 0);
    *tokens = lexer.tokens;
    return sound;
}
