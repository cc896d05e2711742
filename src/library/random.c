/* Random numbers. Each is a formula of the seed and of its own position, so they stream, and a
 * slice computes only its part. The bytes are a promise: docs/language.md has the definitions. */
#include <float.h>

#include "library/call/arguments.h"
#include "scalar/threefry.h"
#include "tensor/dtypes.h"
#include "value/number.h"

/* A row's `detail`, which keeps the functions' streams apart. */
enum { UNIFORM, NORMAL, INTEGERS, PERMUTATION };

enum {
    WORD_BITS = 64,
    LIMB_BITS = 32,
    F16_DIGITS = 11,
    BF16_DIGITS = 8,
    LEAST_ROUNDS = 4,
    MIXED_BITS = 160, /* a round mixes in proportion to the bits of n */
    UNUSED_BITS = 16, /* of a round's word, which keeps its remainder on the quick path */
};

struct generator {
    struct graph *g;
    uint64_t seed, function;
};

static bool open_generator(struct call *call, int index, struct generator *generator)
{
    struct value seed;
    if (!argument_real(call, index, &seed))
        return false;
    if (seed.kind != VALUE_INTEGER || seed.integer < 0)
        return error_set(call->cx->err, "seed must be an integer from 0 to 2^64 - 1");
    *generator =
        (struct generator){call->g, (uint64_t)seed.integer, (uint64_t)call->function->detail};
    return true;
}

static struct node *word(struct graph *g, uint64_t value)
{
    return graph_constant(g, DTYPE_U64, &(struct shape){0}, &value);
}

static struct node *with_word(struct graph *g, enum op op, struct node *x, uint64_t value)
{
    return graph_binary(g, op, x, word(g, value));
}

static struct node *positions(struct graph *g, const struct shape *shape)
{
    return graph_cast(g, graph_iota(g, shape), DTYPE_U64);
}

/* 64 random bits for each counter. Every stream of every function has a key of its own. */
static struct node *draw(const struct generator *generator, uint64_t stream, struct node *counters)
{
    uint64_t key = threefry(stream << LIMB_BITS | generator->function, generator->seed);
    return with_word(generator->g, OP_THREEFRY, counters, key);
}

/* The top bits of each word as a fraction, which the dtype holds exactly. */
static struct node *fraction(struct graph *g, struct node *bits, enum dtype dtype)
{
    int digits = dtype == DTYPE_F64   ? DBL_MANT_DIG
                 : dtype == DTYPE_F32 ? FLT_MANT_DIG
                 : dtype == DTYPE_F16 ? F16_DIGITS
                                      : BF16_DIGITS;
    struct node *x = with_word(g, OP_SHIFT_RIGHT, bits, WORD_BITS - digits);
    x = dtype == DTYPE_F64 ? graph_cast(g, x, dtype)
                           : graph_cast(g, graph_cast(g, x, DTYPE_I32), DTYPE_F32);
    return graph_cast(g, graph_with(g, OP_MULTIPLY, x, ldexp(1, -digits)), dtype);
}

/* Box and Muller's. The radius takes all 64 bits, so the tails reach to 9.4. */
static struct node *normal(const struct generator *generator, struct node *counters)
{
    struct graph *g = generator->g;
    struct node *u = graph_cast(g, with_word(g, OP_OR, draw(generator, 0, counters), 1), DTYPE_F64);
    u = graph_unary(g, OP_LOG, graph_with(g, OP_MULTIPLY, u, ldexp(1, -WORD_BITS)));
    struct node *radius = graph_unary(g, OP_SQRT, graph_with(g, OP_MULTIPLY, u, -2));
    struct node *turns = fraction(g, draw(generator, 1, counters), DTYPE_F64);
    return graph_binary(g, OP_MULTIPLY, radius,
                        graph_unary(g, OP_COS, graph_with(g, OP_MULTIPLY, turns, 2 * M_PI)));
}

static bool call_real(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct generator generator;
    struct shape shape;
    enum dtype dtype = DTYPE_F64;
    if (!argument_shape(call, 0, &shape) || !open_generator(call, 2, &generator))
        return false;
    if (!argument_dtype(call, 1, &dtype))
        return error_hint(call->cx->err, "a shape goes in brackets, as in %s([2, 3], seed=1)",
                          function_name(call->function).text);
    if (!dtype_is_float(dtype)) {
        error_set(call->cx->err, "%s makes real floats, not %s", function_name(call->function).text,
                  dtype_name(dtype));
        return error_hint(call->cx->err, dtype_is_complex(dtype)
                                             ? "join two seeds' results with complex(re, im)"
                                             : "randint(low, high, shape, seed=1) makes integers");
    }
    struct node *counters = positions(g, &shape);
    return value_tensor(generator.function == NORMAL
                            ? graph_cast(g, normal(&generator, counters), dtype)
                            : fraction(g, draw(&generator, 0, counters), dtype),
                        result);
}

static struct node *low_limb(struct graph *g, struct node *x)
{
    return with_word(g, OP_AND, x, UINT32_MAX);
}

static struct node *high_limb(struct graph *g, struct node *x)
{
    return with_word(g, OP_SHIFT_RIGHT, x, LIMB_BITS);
}

static struct node *multiply_add(struct graph *g, struct node *x, wide_int factor,
                                 struct node *more)
{
    return graph_binary(g, OP_ADD, with_word(g, OP_MULTIPLY, x, (uint64_t)factor), more);
}

/* The whole part of `count` times a random fraction, by long multiplication from its last limb up.
 * The carry stays below `count`, so nothing overflows. */
static struct node *below(const struct generator *generator, struct node *counters, wide_int count)
{
    struct graph *g = generator->g;
    bool wide = count > (wide_int)1 << LIMB_BITS;
    struct node *carry = word(g, 0);
    for (int stream = wide; stream >= 0; stream--) {
        struct node *bits = draw(generator, (uint64_t)stream, counters);
        struct node *limbs[] = {low_limb(g, bits), high_limb(g, bits)};
        for (int i = 0; i < 2; i++) {
            if (!wide) {
                carry = high_limb(g, multiply_add(g, limbs[i], count, carry));
                continue;
            }
            struct node *low = multiply_add(g, limbs[i], count & UINT32_MAX, low_limb(g, carry));
            carry = multiply_add(g, limbs[i], count >> LIMB_BITS,
                                 graph_binary(g, OP_ADD, high_limb(g, carry), high_limb(g, low)));
        }
    }
    return carry;
}

static bool read_bound(struct call *call, int index, wide_int *bound)
{
    struct value number;
    if (!argument_real(call, index, &number))
        return false;
    *bound = number.integer;
    return number.kind != VALUE_REAL ||
           error_set(call->cx->err, "%s must be an integer", index == 0 ? "low" : "high");
}

static bool check_bounds(struct call *call, wide_int low, wide_int high, enum dtype dtype)
{
    struct error *err = call->cx->err;
    if (!dtype_is_integer(dtype))
        return error_set(err, "randint makes integers, not %s", dtype_name(dtype));
    if (low >= high)
        return error_set(err, "low must be less than high, which is left out: they are %s and %s",
                         integer_text(low).text, integer_text(high).text);
    if (low < integer_lowest(dtype) || high - 1 > integer_highest(dtype))
        return error_set(err, "%s cannot hold every integer from %s to %s", dtype_name(dtype),
                         integer_text(low).text, integer_text(high - 1).text);
    return true;
}

static bool call_randint(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct generator generator;
    struct shape shape;
    wide_int low, high;
    enum dtype dtype = DTYPE_I64;
    if (!read_bound(call, 0, &low) || !read_bound(call, 1, &high) ||
        !argument_shape(call, 2, &shape) || !argument_dtype(call, 3, &dtype) ||
        !open_generator(call, 4, &generator) || !check_bounds(call, low, high, dtype))
        return false;
    struct node *x = below(&generator, positions(g, &shape), high - low);
    /* Adding 2^63 to a negative start keeps the sum in range, and flipping the top bit undoes it.
     */
    uint64_t bias = low < 0 ? UINT64_C(1) << (WORD_BITS - 1) : 0;
    if (low != 0)
        x = with_word(g, OP_ADD, x, (uint64_t)(low + bias));
    return value_tensor(graph_cast(g, bias ? with_word(g, OP_XOR, x, bias) : x, dtype), result);
}

/* A Feistel network that needs no walking back into range: the numbers lie in rows of 2^k, the last
 * of them short, and the rounds rotate every row and every column in turn, each by its own draw. */
static struct node *shuffle(const struct generator *generator, uint64_t n)
{
    struct graph *g = generator->g;
    int bits = WORD_BITS - __builtin_clzll(n), k = bits / 2;
    uint64_t width = UINT64_C(1) << k, full_rows = n >> k, rest = n % width;
    struct node *x = positions(g, &(struct shape){1, {(int64_t)n}});
    struct node *row = with_word(g, OP_SHIFT_RIGHT, x, k),
                *column = with_word(g, OP_AND, x, width - 1);
    for (int round = 0; round < LEAST_ROUNDS + MIXED_BITS / bits; round++) {
        bool in_rows = round % 2 == 0;
        struct node **moving = in_rows ? &column : &row, *line = in_rows ? row : column;
        struct node *is_long = with_word(g, OP_LESS, line, in_rows ? full_rows : rest);
        struct node *length = graph_select(g, is_long, word(g, in_rows ? width : full_rows + 1),
                                           word(g, in_rows ? rest : full_rows));
        struct node *shift =
            with_word(g, OP_SHIFT_RIGHT, draw(generator, round, line), UNUSED_BITS);
        *moving = graph_binary(g, OP_REMAINDER, graph_binary(g, OP_ADD, *moving, shift), length);
    }
    return graph_binary(g, OP_OR, with_word(g, OP_SHIFT_LEFT, row, k), column);
}

static bool call_permutation(struct call *call, struct value *result)
{
    struct generator generator;
    int64_t n;
    if (!argument_integer(call, 0, &n))
        return error_hint(call->cx->err, "x[permutation(len(x), seed=1)] shuffles x");
    if (n < 0)
        return error_set(call->cx->err, "n cannot be negative");
    if (!open_generator(call, 1, &generator))
        return false;
    return value_tensor(n < 2 ? graph_iota(call->g, &(struct shape){1, {n}})
                              : graph_cast(call->g, shuffle(&generator, (uint64_t)n), DTYPE_I64),
                        result);
}

static const struct function rows[] = {
    {"rand", "shape, dtype=None, *, seed", call_real, UNIFORM,
     "Uniform from 0 up to but without 1; float64 by default.", "rand([2], f16, seed=1)",
     "[0.3647,0.2666]"},
    {"randn", "shape, dtype=None, *, seed", call_real, NORMAL,
     "Normal, with mean 0 and variance 1; float64 by default.", "randn([2], f32, seed=1)",
     "[0.37717423,0.7447483]"},
    {"randint", "low, high, shape, dtype=None, *, seed", call_randint, INTEGERS,
     "Uniform integers from low up to but without high; int64 by default.",
     "randint(1, 7, [5], seed=1)", "[1,4,4,5,3]"},
    {"permutation", "n, *, seed", call_permutation, PERMUTATION,
     "The integers from 0 to n - 1 in random order.", "permutation(5, seed=1)", "[0,3,1,2,4]"},
};

const struct function_group random_functions = FUNCTION_GROUP("Random", rows, GROUP_COMPUTES);
