/* The lexer, the parser, and the search for uses of a name. */
#include <string.h>

#include "base/sizes.h"
#include "suite.h"
#include "syntax/lexer.h"
#include "syntax/names.h"

static struct budget budget;
static struct arena arena;
static struct error err;
static struct tree tree;

static void set_up(void)
{
    budget.limit = SIZE_MAX;
    arena = (struct arena){.budget = &budget};
    err = (struct error){0};
}

static void tear_down(void)
{
    arena_release(&arena);
}

static bool parse(const char *program)
{
    return syntax_parse(&arena, program, strlen(program), &tree, &err);
}

static const struct token *tokens_of(const char *program)
{
    struct token *tokens = NULL;
    ck_assert_msg(lex(&arena, program, strlen(program), &tokens, &(bool){false}, &err), "%s",
                  err.message);
    return tokens;
}

/* `open` that many times, a name, and `close` as often. */
static const char *repeated(const char *open, const char *close, size_t count)
{
    char *text = arena_alloc(&arena, count + 1, strlen(open) + strlen(close) + 2, &err), *to = text;
    ck_assert_ptr_nonnull(text);
    for (size_t i = 0; i < count; i++)
        to = stpcpy(to, open);
    to = stpcpy(to, "a");
    for (size_t i = 0; i < count; i++)
        to = stpcpy(to, close);
    return text;
}

static const struct {
    const char *text;
    struct literal literal;
} literals[] = {
    {"1_000", {LITERAL_INTEGER, true, .integer = 1000}},
    {"18446744073709551615", {LITERAL_INTEGER, true, .integer = UINT64_MAX}},
    {"0Xf_E", {LITERAL_INTEGER, false, .integer = 254}},
    {"0o17", {LITERAL_INTEGER, false, .integer = 15}},
    {"0b_101", {LITERAL_INTEGER, false, .integer = 5}},
    {".5", {LITERAL_REAL, true, .real = 0.5}},
    {"1_2.5e-1", {LITERAL_REAL, true, .real = 1.25}},
    {"3J", {LITERAL_IMAGINARY, true, .real = 3}},
};

START_TEST(numbers_are_read_exactly)
{
    const struct token *token = tokens_of(literals[_i].text);
    ck_assert_int_eq(token->kind, TOKEN_NUMBER);
    ck_assert_int_eq(token->literal.kind, literals[_i].literal.kind);
    ck_assert_int_eq(token->literal.decimal, literals[_i].literal.decimal);
    if (token->literal.kind == LITERAL_INTEGER)
        ck_assert(token->literal.integer == literals[_i].literal.integer);
    else
        ck_assert_double_eq(token->literal.real, literals[_i].literal.real);
    ck_assert_int_eq(token[1].kind, TOKEN_END);
}
END_TEST

START_TEST(a_hexadecimal_e_is_no_exponent)
{
    const struct token *token = tokens_of("0x1e+1");
    ck_assert(token[0].literal.integer == 30);
    ck_assert_str_eq(token[1].text, "+");
}
END_TEST

START_TEST(strings_lose_their_escapes)
{
    ck_assert_str_eq(tokens_of("'a\\'\\n\\x41\\u00e9\\U0001F600#'")->text,
                     "a'\nA\xc3\xa9\xf0\x9f\x98\x80#");
}
END_TEST

START_TEST(only_line_ends_outside_brackets_break)
{
    static const enum token_kind kinds[] = {TOKEN_SYMBOL, TOKEN_NAME, TOKEN_SYMBOL,
                                            TOKEN_BREAK,  TOKEN_NAME, TOKEN_END};
    const struct token *tokens = tokens_of("(\na # )\n) \\\n\nb");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ck_assert_int_eq(tokens[i].kind, kinds[i]);
}
END_TEST

static const struct {
    const char *program, *postfix;
} orders[] = {
    {"a + b * c", "a b c multiply add"},
    {"(a + b) * c", "a b add c multiply"},
    {"a - b - c", "a b subtract c subtract"},
    {"a ** b ** c", "a b c pow pow"},
    {"-a ** -b * c", "a b negative pow negative c multiply"},
    {"a | b ^ c & d << e", "a b c d e bitwise_left_shift bitwise_and bitwise_xor bitwise_or"},
    {"not a < b and c or d", "a b less logical_not c logical_and d logical_or"},
    {"-a.T.sum() @ np.linalg.norm(b)", "a T sum negative np linalg norm matmul"},
};

START_TEST(steps_are_in_postfix_order)
{
    char text[128] = "", *to = text;
    ck_assert_msg(parse(orders[_i].program), "%s", err.message);
    for (const struct step *step = tree.statements->steps; step; step = step->next)
        if (step->kind != STEP_SHORTCUT)
            to = stpcpy(stpcpy(to, step->text), step->next ? " " : "");
    ck_assert_str_eq(text, orders[_i].postfix);
}
END_TEST

START_TEST(chained_comparisons_share_an_operand)
{
    ck_assert(parse("a < b <= c"));
    const struct step *first = tree.statements->steps->next->next, *second = first->next->next;
    ck_assert(first->continues && !first->is_joined);
    ck_assert(!second->continues && second->is_joined);
}
END_TEST

static const struct {
    const char *program, *message;
    size_t place;
} faults[] = {
    {"1 + ", "the program ends", 4},
    {"a +\nb", "the line ends", 3},
    {"f(a b)", "',' or ')'", 4},
    {"a[]", "an index", 2},
    {"a.", "a name after", 2},
    {"{a 2}", "':'", 3},
    {"[a for 1 in b]", "a name", 7},
    {"a + 1_", "not a number", 4},
    {"a + 01", "leading zeros", 4},
    {"a + 'b\n'", "never closed", 4},
    {"'\\ud800'", "escape", 0},
    {"a $", "unexpected character", 2},
    {"2 ^ 3", "exclusive or", 2},
    {"a * not b", "found 'not'", 4},
    {"f(a) = 1", "assign", 0},
    {"if a:\nb", "indented", 6},
    {"return 1", "outside any function", 0},
    {"break", "outside any loop", 0},
};

START_TEST(a_fault_has_its_place)
{
    ck_assert(!parse(faults[_i].program));
    ck_assert_msg(strstr(err.message, faults[_i].message), "%s", err.message);
    ck_assert(err.has_place);
    ck_assert_uint_eq(err.place, faults[_i].place);
}
END_TEST

static const struct {
    const char *text;
    bool is_unfinished;
} entries[] = {{"a + 1", false},        {"f(a,", true}, {"if a:", true}, {"if a:\n  b", true},
               {"if a:\n  b\n", false}, {"'''a", true}, {"a + ", false}, {"a)", false}};

START_TEST(a_prompt_knows_when_to_wait)
{
    const char *text = entries[_i].text;
    ck_assert_int_eq(syntax_is_unfinished(&budget, text, strlen(text)), entries[_i].is_unfinished);
}
END_TEST

START_TEST(a_nul_does_not_end_the_program)
{
    ck_assert(!syntax_parse(&arena, "1\0+2", 4, &tree, &err));
    ck_assert_uint_eq(err.place, 1);
}
END_TEST

START_TEST(only_brackets_have_a_depth_limit)
{
    ck_assert(parse(repeated("-a ** ", "", 100000)));
    ck_assert(parse(repeated("(", ")", SYNTAX_DEPTH_MAX)));
    ck_assert(!parse(repeated("(", ")", SYNTAX_DEPTH_MAX + 1)));
    ck_assert_uint_eq(err.place, SYNTAX_DEPTH_MAX);
}
END_TEST

enum { AS_LIST = USE_ANY | USE_AS_LIST };

static const struct {
    const char *program;
    unsigned uses;
} mentions[] = {
    {"{x: 'x'}.x + f(x=1) + x(2) # x", 0},
    {"x = 1; x", 0},
    {"[x for x in a if x]", 0},
    {"x = x + 1; x[0]", USE_ANY},
    {"a[::x]", USE_ANY},
    {"[a for b in c if {k: f(x)}]", USE_ANY},
    {"x[1:] + x[0, 1] + (x + 1)[0] + len(-x) + stack(a, x)", USE_ANY},
    {"1 + x[0]", AS_LIST},
    {"len(x)", AS_LIST},
    {"x.concat()", AS_LIST},
    {"a, b = x", AS_LIST},
    {"[x for x in x]", AS_LIST},
};

START_TEST(uses_of_a_name_are_found)
{
    ck_assert_msg(parse(mentions[_i].program), "%s", err.message);
    ck_assert_uint_eq(names_uses(&tree, "x") & ~(unsigned)USE_WHOLE, mentions[_i].uses);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("syntax");
    TCase *cases = tcase_create("syntax");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, numbers_are_read_exactly, 0, COUNT_OF(literals));
    tcase_add_test(cases, a_hexadecimal_e_is_no_exponent);
    tcase_add_test(cases, strings_lose_their_escapes);
    tcase_add_test(cases, only_line_ends_outside_brackets_break);
    tcase_add_loop_test(cases, steps_are_in_postfix_order, 0, COUNT_OF(orders));
    tcase_add_test(cases, chained_comparisons_share_an_operand);
    tcase_add_loop_test(cases, a_fault_has_its_place, 0, COUNT_OF(faults));
    tcase_add_loop_test(cases, a_prompt_knows_when_to_wait, 0, COUNT_OF(entries));
    tcase_add_test(cases, a_nul_does_not_end_the_program);
    tcase_add_test(cases, only_brackets_have_a_depth_limit);
    tcase_add_loop_test(cases, uses_of_a_name_are_found, 0, COUNT_OF(mentions));
    suite_add_tcase(suite, cases);
    return suite;
}
