/* The program target's mutator. Changing bytes seldom gives a program that evaluates, so most
 * mutations put an expression that parses, with awkward operands, in the place of another, or put a
 * statement before the program. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "library/call/function.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);

/* Words are separated by spaces, and the likelier ones are repeated. */
static const char tensors[] =
    "x x x y y r r t d p d.a d.b x[0] x.T x>0 y>0 r>2 r[0] 1.5 3 true 2j nan [] [[]] [3,1,2] [0,1] "
    "[[0,1],[1,0]] [true,false,true] [1,null] [null] [[1,2],[],[3]] [[],null] [[1.5,nan],[inf]] "
    "arange(40) arange(300)%7 u8(arange(70)) f16(x) c64(x) u64([0,-1]) i64(3) ragged(x) "
    "ragged(zeros([0,2])) eye(17) ones(1) ones([2,1,3,1]) zeros([0,3]) zeros([3,0],dtype=i8) "
    "zeros([2**40,0]) zeros([0,2**31,2**31],dtype=u8) zeros([2**62,0],dtype=bool) arange(2**59) "
    "ones(2**63-2,dtype=i8) ones([2**30,2**29]) broadcast_to(y[0,0],[2**40,3]) "
    "zeros(arange(32)*0+1) "
    "chunk(x,2) chunk(arange(7),3) unstack(y) [x,x] [y,x] {} {a:x,b:r} [2**63-1,-2**63] "
    "v v w w range(3) 'a.b' (1,2) {'a.b':x,'a.c':y} (q\tfor\tq\tin\tx) "
    "concat([x,x]) array_split(x,2**63-1) chunk(zeros([0,2]),2**62) unstack(zeros([2**59,0]))";
static const char integers[] =
    "0 0 0 1 1 1 2 2 3 4 5 -1 -1 -1 -2 -3 17 33 257 2**31 -2**31 2**32 2**59 2**62 2**63-1 -2**63 "
    "2**64-1 None";
static const char others[] = "[] [0] [1] [2] [0,1] [1,0] [2,2] [1,1] [-1,2] [2,0,1] [1,1,2] [0,0] "
                             "[2**62,1] [2**62,0] [2**63-1,2] "
                             "[-2**63,1] [[1,2],[0,3]] 0.5 -0.0 1e308 5e-324 inf -inf nan "
                             "[0.1,0.9] [-1e308,1e308] true false";
static const char dtypes[] = "bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128";
static const char strings[] =
    "'constant' 'edge' 'reflect' 'symmetric' 'wrap' 'clip' 'right' 'lower' 'higher' 'nearest' "
    "'midpoint' 'ij' 'ij,jk' 'ii' 'ii->i' '...i,...i' 'i,j->ji' 'ij,ij,ij->' 'ij->' 'a'";
static const char texts[] =
    "'' 'a' 'a.b' 'é.é' '.' '*' '(a|b)*' '(' r'\\1' r'(?P<n>\\w)' '{}' '%d' 'a'*300";
static const char operators[] = "+ - * / // % ** @ & | ^ << >> == < >=";

/* The pool that suits a parameter, by its name. */
static const struct {
    const char *names, *pool;
} suits[] = {
    {" x y a v values tensors condition weights test_elements tile tiles record re im vectors "
     "operands indices counts offsets prepend append ",
     tensors},
    {" shape index axes reps pad_width range q sizes min max ", others},
    {" dtype ", dtypes},
    {" function key ", "abs sum len f32 f g str"},
    {" s text pattern string repl glob prefix suffix sep old new chars ", texts},
    {" mode method side indexing subscripts kind ", strings},
    {" keepdims descending stable largest clip density endpoint sparse invert equal_nan deg "
     "include_initial return_index return_inverse return_counts assume_unique ",
     "true false"}};

struct writer {
    FILE *out;
    unsigned seed;
    const char *operand; /* the expression that is being replaced */
    int length;
};

static size_t pick(struct writer *w, size_t count)
{
    return (size_t)rand_r(&w->seed) % count;
}

static void put_word(struct writer *w, const char *pool)
{
    size_t count = 1;
    for (const char *at = pool; *at; at++)
        count += *at == ' ';
    for (size_t skipped = pick(w, count); skipped > 0; skipped--)
        pool = strchr(pool, ' ') + 1;
    fwrite(pool, 1, strcspn(pool, " "), w->out);
}

static void put_any(struct writer *w)
{
    static const char *const pools[] = {tensors, tensors, integers, integers, others};
    put_word(w, pools[pick(w, COUNT_OF(pools))]);
}

static void put_operand(struct writer *w)
{
    fwrite(w->operand, 1, (size_t)w->length, w->out);
}

static const char *pool_for(const char *name, int length)
{
    char spaced[sizeof(struct function_name)];
    snprintf(spaced, sizeof spaced, " %.*s ", length, name);
    for (size_t i = 0; i < COUNT_OF(suits); i++)
        if (strstr(suits[i].names, spaced))
            return suits[i].pool;
    return integers;
}

static void put_arguments(struct writer *w, const char *parameters)
{
    bool by_keyword = false, has_operand = false;
    for (const char *at = parameters; *at; at += strcspn(at, ","), at += strspn(at, ", ")) {
        bool many = *at == '*';
        int length = (int)strcspn(at += strspn(at, "*"), "=,");
        bool optional = at[length] == '=';
        by_keyword |= optional || length == 0;
        if (length == 0 || (optional && pick(w, 3) > 0))
            continue;
        if (by_keyword)
            fprintf(w->out, "%.*s=", length, at);
        const char *pool = pool_for(at, length);
        if (pool == tensors && !has_operand)
            put_operand(w);
        else if (pick(w, 4) > 0)
            put_word(w, pool);
        else
            put_any(w);
        has_operand |= pool == tensors;
        if (many && pick(w, 2)) {
            fputc(',', w->out);
            put_word(w, tensors);
        }
        fputc(',', w->out);
    }
}

static void put_call(struct writer *w)
{
    size_t groups = 1;
    while (function_group_at(groups))
        groups++;
    const struct function *function;
    do {
        const struct function_group *group = function_group_at(pick(w, groups));
        function = &group->functions[pick(w, group->count)];
    } while (!function_is_public(function));
    /* The first parameter of a method is its receiver. */
    struct function_name name = function_name(function);
    const char *dot = strrchr(name.text, '.'), *parameters = function->parameters;
    bool is_text = strncmp(name.text, "str.", strlen("str.")) == 0;
    if (dot && (is_text || strstr(name.text, "list.") || strstr(name.text, "dict.") ||
                strstr(name.text, "tensor."))) {
        put_word(w, is_text ? texts : "v w");
        parameters += strcspn(parameters, ",");
        fprintf(w->out, "%s(", dot);
    } else {
        fprintf(w->out, "%s(",
                strncmp(name.text, "python.", strlen("python.")) == 0 ? dot + 1 : name.text);
    }
    put_arguments(w, parameters);
    fputc(')', w->out);
}

/* In a form, @ is the operand, and the capitals stand for a word of a pool. */
static void put_form(struct writer *w, const char *form)
{
    static const char letters[] = "ITDOS";
    static const char *const pools[] = {integers, tensors, dtypes, operators, texts};
    for (const char *at = form; *at; at++) {
        const char *letter = strchr(letters, *at);
        if (*at == '@')
            put_operand(w);
        else if (*at == 'A')
            put_any(w);
        else if (letter)
            put_word(w, pools[letter - letters]);
        else
            fputc(*at, w->out);
    }
}

static void put_expression(struct writer *w)
{
    /* clang-format off */
    static const char *const forms[] = {
        "A", "A", "A", "I", "T", "T", "D(@)", "transpose(@)", "(AO@)", "[@,A]", "{a:@,b:T}", "(@).T",
        "(@)[A]", "(@)[I:I:I]", "(@)[:,I:I:I]", "(@)[A,A]", "(@)[...,A]", "(@)[:,None]", "(@)[::-1]",
        "[vOA for v in @]", "concat([@,T],I)", "(@)[@>1]", "(@).shape", "f(@)", "g(@,A)", "(@ if A else A)",
        "(lambda v:vOA)(@)", "[*@,A]", "{**@,S:A}", "{k:vOA for k,v in (@).items()}", "(A in @)",
        "sum(vOw for v in @ for w in T if A)", "f'{@:>9.3g}{A!r}'", "S[I:I:I]", "(@ and A)"};
    /* clang-format on */
    put_form(w, forms[pick(w, COUNT_OF(forms))]);
}

/* They share the names v, w, f and g. Loops of 40 rounds compute their small steps at once. */
static void put_statement(struct writer *w)
{
    /* clang-format off */
    static const char *const forms[] = {
        "v=T\n", "v=T\n", "w=v\n", "w=v[A]\n", "w=[v,T]\n", "w={a:v}\n", "v,*w=T\n", "v[A]=A\n", "v[I:I:I]=A\n",
        "v[A,A]O=A\n", "vO=A\n", "w[S]=T\n", "del w[A]\n", "w.append(A)\n", "import numpy as np\n",
        "def f(v,w=A):return vOw\n", "def f(v):\n v[A]=A\n return v\n", "def g(*v,**w):return f(*v)\n",
        "f=lambda v:f(v[1:]) if len(v) else A\n", "if A:v=T\nelse:w=T\n", "for w in T:v=vOw\n",
        "for i in range(40):v=vOA\n", "for i in range(40):v[i%2]O=v[A]\n", "for i in range(40):w=[v,f(w)][i%2]\n",
        "while A:\n v=vOA\n if v:break\n", "assert AOA,S\n", "print(A,S)\n"};
    /* clang-format on */
    put_form(w, forms[pick(w, COUNT_OF(forms))]);
}

/* Widens a place in the text to the argument, item or statement around it. */
static void find_operand(struct writer *w, const char *text, const char *end)
{
    const char *from = text + pick(w, (size_t)(end - text)), *to;
    while (from > text && !strchr("([{,;=:\n", from[-1]))
        from--;
    from = pick(w, 4) ? from : text;
    int depth = 0;
    for (to = from; to < end && (depth > 0 || !strchr(")]},;:\n", *to)); to++)
        depth += (strchr("([{", *to) != NULL) - (strchr(")]}", *to) != NULL);
    w->operand = from;
    w->length = (int)(to - from);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed)
{
    char *changed;
    size_t length;
    struct writer w = {.seed = seed};
    if (size < 2 || pick(&w, 4) == 0 || !(w.out = open_memstream(&changed, &length)))
        return LLVMFuzzerMutate(data, size, size_max);
    const char *text = (const char *)data + 1, *end = (const char *)data + size;
    find_operand(&w, text, end);
    fputc(pick(&w, 4) ? data[0] : (int)pick(&w, UINT8_MAX), w.out);
    bool adds_statement = pick(&w, 4) == 0;
    while (adds_statement && w.operand > text && w.operand[-1] != '\n')
        w.operand--;
    w.length = adds_statement ? 0 : w.length;
    fwrite(text, 1, (size_t)(w.operand - text), w.out);
    (adds_statement ? put_statement : pick(&w, 2) ? put_call : put_expression)(&w);
    fwrite(w.operand + w.length, 1, (size_t)(end - w.operand - w.length), w.out);
    fclose(w.out);
    if (length <= size_max)
        memcpy(data, changed, size = length);
    free(changed);
    return size;
}
