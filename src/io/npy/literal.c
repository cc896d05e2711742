/* Strings and tuples of integers, as Python 2 and 3 write them. */
#include "io/npy/literal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { LATIN1_GROWTH = 2 }; /* bytes of UTF-8 for each byte of the header, at most */

void literal_write_expected(const struct header_literal *literal, const char *what,
                            struct error *err)
{
    error_set(err, "%s: bad .npy header at byte %" PRId64 ": expected %s", literal->name,
              literal->offset + (literal->at - literal->text), what);
}

bool literal_accept(struct header_literal *literal, const char *token)
{
    literal->at += strspn(literal->at, " \t\r\n");
    if (strncmp(literal->at, token, strlen(token)) != 0)
        return false;
    literal->at += strlen(token);
    return true;
}

bool literal_end_item(struct header_literal *literal, char close, struct error *err)
{
    char what[] = "',' or '?'";
    *strchr(what, '?') = close;
    return literal_accept(literal, ",") || *literal->at == close ||
           literal_expected(literal, what, err);
}

/* After a backslash. These are all that repr writes. */
static bool read_escape(struct header_literal *literal, char **to, struct error *err)
{
    static const char written[] = "\\'\"nrt", meant[] = "\\'\"\n\r\t";
    char letter = *literal->at, digits[sizeof "ffffffff"] = {0};
    size_t count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    const char *simple = strchr(written, letter);
    memcpy(digits, literal->at + 1, strnlen(literal->at + 1, count));
    uint32_t code = simple ? (uint32_t)meant[simple - written] : strtoul(digits, NULL, 16);
    if (strspn(digits, "0123456789abcdefABCDEF") != count || code == 0 || !utf8_is_character(code))
        return literal_expected(literal, "the escape of a character other than NUL", err);
    literal->at += 1 + count;
    *to = utf8_put(*to, code);
    return true;
}

/* string = ["u"] ("'" characters "'" | '"' characters '"') */
bool literal_string(struct header_literal *literal, const char **string, struct error *err)
{
    literal_accept(literal, "u");
    char quote = *literal->at;
    if (quote != '\'' && quote != '"')
        return literal_expected(literal, "a quoted string", err);
    const char *end = literal->at + 1;
    while (*end && *end != quote)
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return literal_expected(literal, "a string with a closing quote", err);
    char *to = arena_alloc(literal->arena, (size_t)(end - literal->at), LATIN1_GROWTH, err);
    if (!(*string = to))
        return false;
    for (literal->at++; literal->at < end;) {
        char byte = *literal->at++;
        if (byte != '\\' && literal->is_utf8)
            *to++ = byte;
        else if (byte != '\\')
            to = utf8_put(to, (unsigned char)byte);
        else if (!read_escape(literal, &to, err))
            return false;
    }
    literal->at++;
    return true;
}

/* shape = "(" [extent {"," extent} [","]] ")"      extent = digits ["L"] */
bool literal_shape(struct header_literal *literal, struct shape *shape, struct error *err)
{
    if (!literal_accept(literal, "("))
        return literal_expected(literal, "a shape in parentheses", err);
    for (int axis = 0; !literal_accept(literal, ")"); axis++) {
        if (*literal->at < '0' || *literal->at > '9')
            return literal_expected(literal, "an extent of 0 or more", err);
        if (shape->rank == RANK_MAX)
            return error_set(err, "%s: the rank is over the limit of %d", literal->name, RANK_MAX);
        int64_t *extent = &shape->extent[axis];
        memmove(extent + 1, extent, (size_t)(shape->rank++ - axis) * sizeof *extent);
        char *end;
        errno = 0;
        *extent = strtoll(literal->at, &end, 10);
        if (errno != 0)
            return error_set(err, "%s: the shape in the header is too large", literal->name);
        literal->at = end + (*end == 'L');
        if (!literal_end_item(literal, ')', err))
            return false;
    }
    return true;
}
