/* The steps of the reductions in scalar/reducers.h.
 *
 * Elements are numbered in C order and combined as a tree of adjacent pairs: 0 with 1, 2 with 3,
 * an odd last one passed up, and again. Every aligned run of 2^k is a subtree, so the way that an
 * executor cuts the work never shows in the bits. For a reduction NAME on dtype T:
 *   NAME_lift_T    makes the state of one element
 *   NAME_lift4_T   gives the same as lifting four and combining them, sometimes faster
 *   combine_HOW    joins the states of two neighbouring runs, the earlier first
 *   NAME_finish_T  turns a state into the result */
#ifndef TENSQ_SCALAR_ACCUMULATE_H
#define TENSQ_SCALAR_ACCUMULATE_H

#include "scalar/integer.h"
#include "scalar/reducers.h"

/* Up to four words. Each reduction says what they hold; floats are kept as their bits. */
struct state {
    uint64_t a, b, c, d;
};

SCALAR_INLINE struct state state_of(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    struct state state = {a, b, c, d};
    return state;
}

/* clang-format off */
#define LIFT(name, T) SCALAR_INLINE struct state name##_lift_##T(scalar_##T x)
#define LIFT4(name, T) \
    SCALAR_INLINE struct state name##_lift4_##T(scalar_##T w, scalar_##T x, scalar_##T y, scalar_##T z)
#define COMBINE(how) SCALAR_INLINE struct state combine_##how(struct state p, struct state q)
#define FINISH(name, T, R) SCALAR_INLINE scalar_##R name##_finish_##T(struct state s, FLAGS_OF(u64))
#define PLAIN_LIFT4(name, how, T)                                                    \
    LIFT4(name, T) {                                                                 \
        return combine_##how(combine_##how(name##_lift_##T(w), name##_lift_##T(x)),  \
                             combine_##how(name##_lift_##T(y), name##_lift_##T(z))); \
    }

/* Counting: a is the count. */
COMBINE(count) { return state_of(p.a + q.a, 0, 0, 0); }
LIFT(sum, b8) { return state_of(x, 0, 0, 0); }
LIFT4(sum, b8) { return state_of((uint8_t)(w + x + y + z), 0, 0, 0); }
FINISH(sum, b8, i64) { return (int64_t)s.a; }

/* Integer sums have 128 bits, low in a and high in b, so that only the true sum can overflow. */
COMBINE(wide_sum) { return state_of(p.a + q.a, p.b + q.b + (p.a + q.a < p.a), 0, 0); }

#define INTEGER_SUM(T)                                                               \
    LIFT(sum, T) { return state_of((uint64_t)x, T##_is_negative(x) ? UINT64_MAX : 0, 0, 0); } \
    PLAIN_LIFT4(sum, wide_sum, T)                                                    \
    FINISH(sum, T, T) {                                                              \
        *flags |= s.b != sum_lift_##T((scalar_##T)s.a).b ? FLAG_OVERFLOW : 0;        \
        return (scalar_##T)s.a;                                                      \
    }

INTEGER_SUM(i64)
INTEGER_SUM(u64)

/* Float sums: a is a double. As in NumPy, the sum starts from +0, so it is never -0. */
COMBINE(float_sum) { return state_of(f64_to_bits(f64_from_bits(p.a) + f64_from_bits(q.a)), 0, 0, 0); }

#define FLOAT_SUM(unused, T)                                                         \
    LIFT(sum, T) { return state_of(f64_to_bits((double)x), 0, 0, 0); }               \
    PLAIN_LIFT4(sum, float_sum, T)                                                   \
    FINISH(sum, T, f64) { return f64_canonical(f64_from_bits(s.a) + 0.0); }

EACH_FLOAT(FLOAT_SUM, _)

/* Integer products: a is the wrapped product, and b a double that tells whether it has wrapped.
 * That is capped, so that a later zero still gives zero. */
COMBINE(integer_product)
{
    double estimate = f64_from_bits(p.b) * f64_from_bits(q.b);
    return state_of(p.a * q.a, f64_to_bits(fabs(estimate) < 0x1p100 ? estimate : 0x1p100), 0, 0);
}

#define INTEGER_PRODUCT(T)                                                           \
    LIFT(prod, T) { return state_of((uint64_t)x, f64_to_bits((double)x), 0, 0); }    \
    PLAIN_LIFT4(prod, integer_product, T)                                            \
    FINISH(prod, T, T) {                                                             \
        *flags |= integer_has_wrapped((double)(scalar_##T)s.a, f64_from_bits(s.b))   \
                      ? FLAG_OVERFLOW : 0;                                           \
        return (scalar_##T)s.a;                                                      \
    }

INTEGER_PRODUCT(i64)
INTEGER_PRODUCT(u64)
/* clang-format on */

SCALAR_INLINE int64_t exponent_field(double x)
{
    return (int64_t)((f64_to_bits(x) & F64_INFINITY) >> F64_FRACTION_BITS);
}

/* For the exponents of normal doubles. */
SCALAR_INLINE double two_to_the(int64_t exponent)
{
    return f64_from_bits((uint64_t)(exponent + F64_BIAS) << F64_FRACTION_BITS);
}

/* Float products: a is a double of a magnitude from 1 to 2^MANTISSA_RANGE, or zero, infinite or
 * NaN; b is its exponent. Scaling by powers of two is exact, so when it happens does not matter. */
enum { MANTISSA_RANGE = 256 };

/* x must not be subnormal. */
SCALAR_INLINE struct state scaled_product(double x, uint64_t exponent)
{
    uint64_t bits = f64_to_bits(x), field = (uint64_t)exponent_field(x);
    uint64_t mantissa = (bits & ~F64_INFINITY) | f64_to_bits(1.0);
    bool ordinary = field - 1 < 2 * F64_BIAS;
    return state_of(ordinary ? mantissa : bits, exponent + field - F64_BIAS, 0, 0);
}

COMBINE(float_product)
{
    double product = f64_from_bits(p.a) * f64_from_bits(q.a);
    bool large = fabs(product) >= two_to_the(MANTISSA_RANGE);
    return state_of(f64_to_bits(large ? product * two_to_the(-MANTISSA_RANGE) : product),
                    large ? p.b + q.b + MANTISSA_RANGE : p.b + q.b, 0, 0);
}

LIFT(prod, f32)
{
    return scaled_product((double)x, 0);
}

/* Four floats cannot leave the range of a double. */
LIFT4(prod, f32)
{
    return scaled_product(((double)w * (double)x) * ((double)y * (double)z), 0);
}

LIFT(prod, f64)
{
    bool tiny = fabs(x) < 0x1p-1000;
    return scaled_product(x * (tiny ? 0x1p64 : 1.0), tiny ? (uint64_t)-64 : 0);
}

PLAIN_LIFT4(prod, float_product, f64)

/* Beyond this exponent a mantissa is zero or infinite anyway. */
enum { EXPONENT_BEYOND = 1100 + MANTISSA_RANGE };

SCALAR_INLINE int64_t exponent_clamped(uint64_t exponent, int64_t bound)
{
    int64_t value = (int64_t)exponent < -bound ? -bound : (int64_t)exponent;
    return value > bound ? bound : value;
}

/* In two steps, of which only the second rounds. */
FINISH(prod, f64, f64)
{
    int64_t exponent = exponent_clamped(s.b, EXPONENT_BEYOND), half = exponent >> 1;
    return f64_canonical(f64_from_bits(s.a) * two_to_the(half) * two_to_the(exponent - half));
}

FINISH(prod, f32, f64)
{
    return prod_finish_f64(s, flags);
}

/* Complex products: a and b are the parts, and c the exponent that they share. */
SCALAR_INLINE struct state scaled_complex(struct state s)
{
    double re = f64_from_bits(s.a), im = f64_from_bits(s.b);
    int64_t field =
        exponent_field(re) > exponent_field(im) ? exponent_field(re) : exponent_field(im);
    int64_t exponent = exponent_clamped((uint64_t)(field - F64_BIAS), F64_BIAS - 1);
    double scale = field > 2 * F64_BIAS ? f64_from_bits(F64_QUIET_NAN) : two_to_the(-exponent);
    return state_of(f64_to_bits(re * scale), f64_to_bits(im * scale), s.c + (uint64_t)exponent, 0);
}

COMBINE(complex_product)
{
    p = scaled_complex(p);
    q = scaled_complex(q);
    double re = f64_from_bits(p.a) * f64_from_bits(q.a) - f64_from_bits(p.b) * f64_from_bits(q.b);
    double im = f64_from_bits(p.a) * f64_from_bits(q.b) + f64_from_bits(p.b) * f64_from_bits(q.a);
    return state_of(f64_to_bits(re), f64_to_bits(im), p.c + q.c, 0);
}

LIFT(prod, c128)
{
    return state_of(f64_to_bits(x.re), f64_to_bits(x.im), 0, 0);
}

PLAIN_LIFT4(prod, complex_product, c128)

FINISH(prod, c128, c128)
{
    int exponent = (int)exponent_clamped(s.c, 2 * EXPONENT_BEYOND);
    struct complex128 product = {f64_canonical(scalbn(f64_from_bits(s.a), exponent)),
                                 f64_canonical(scalbn(f64_from_bits(s.b), exponent))};
    return product;
}

/* Extremes compare keys: signed integers in the order of the values, with -0 below 0. The keys of
 * a minimum are complemented, so the highest always wins, and NaN has the highest of all. */
/* clang-format off */
#define INTEGER_KEY(T, KEY, OFFSET)                                                  \
    typedef KEY key_##T;                                                             \
    SCALAR_INLINE KEY T##_key(scalar_##T x, KEY flip) { return (KEY)(x ^ OFFSET) ^ flip; } \
    SCALAR_INLINE scalar_##T T##_of_key(KEY key) { return (scalar_##T)key ^ OFFSET; }

#define FLOAT_KEY(T, KEY, HIGHEST)                                                   \
    typedef KEY key_##T;                                                             \
    SCALAR_INLINE KEY T##_key(scalar_##T x, KEY flip) {                              \
        KEY bits = (KEY)T##_to_bits(x);                                              \
        KEY key = (bits ^ (bits >> (8 * sizeof bits - 1) & HIGHEST)) ^ flip;         \
        return key ^ ((key ^ HIGHEST) & -(KEY)(x != x));                             \
    }                                                                                \
    SCALAR_INLINE scalar_##T T##_of_key(KEY key) {                                   \
        return T##_canonical(T##_from_bits((word_##T)(key < 0 ? key ^ HIGHEST : key))); \
    }

INTEGER_KEY(b8, int8_t, 0)
INTEGER_KEY(i32, int32_t, 0)
INTEGER_KEY(i64, int64_t, 0)
INTEGER_KEY(u64, int64_t, F64_SIGN)
FLOAT_KEY(f32, int32_t, INT32_MAX)
FLOAT_KEY(f64, int64_t, INT64_MAX)

/* a is the key. */
COMBINE(highest) { return state_of((int64_t)p.a > (int64_t)q.a ? p.a : q.a, 0, 0, 0); }

#define EXTREME(name, flip, T)                                                       \
    SCALAR_INLINE key_##T name##_key2_##T(scalar_##T x, scalar_##T y) {              \
        key_##T p = T##_key(x, flip), q = T##_key(y, flip);                          \
        return p > q ? p : q;                                                        \
    }                                                                                \
    LIFT(name, T) { return state_of((uint64_t)T##_key(x, flip), 0, 0, 0); }          \
    LIFT4(name, T) {                                                                 \
        key_##T p = name##_key2_##T(w, x), q = name##_key2_##T(y, z);                \
        return state_of((uint64_t)(p > q ? p : q), 0, 0, 0);                         \
    }                                                                                \
    FINISH(name, T, T) { return T##_of_key((key_##T)s.a ^ flip); }

/* a is the key, b the position of its first holder in the run, and c the length of the run.
 * This and the keys choose by masks: gcc turns chains of ?: into jumps, which do not vectorise. */
COMBINE(place)
{
    uint64_t later = 0 - (uint64_t)((int64_t)q.a > (int64_t)p.a);
    return state_of(p.a ^ (later & (p.a ^ q.a)), p.b ^ (later & (p.b ^ (p.c + q.b))), p.c + q.c, 0);
}

/* Adding 0 makes the two zeros a tie. */
#define PLACE(name, flip, T)                                                         \
    LIFT(name, T) { return state_of((uint64_t)T##_key(x + 0, flip), 0, 1, 0); }      \
    PLAIN_LIFT4(name, place, T)                                                      \
    FINISH(name, T, i64) { return (int64_t)s.b; }

#define EXTREMES(T) EXTREME(min, -1, T) EXTREME(max, 0, T)
#define PLACES(T) PLACE(argmin, -1, T) PLACE(argmax, 0, T)
EXTREMES(b8) EXTREMES(i32) EXTREMES(i64) EXTREMES(u64) EXTREMES(f32) EXTREMES(f64)
PLACES(i64) PLACES(u64) PLACES(f32) PLACES(f64)

/* Moments, all doubles: a is the count, b one of the elements, c the mean's distance from it, and
 * d the sum of squared deviations. Keeping the mean in two parts makes errors relative to the
 * spread of the data, however far from zero it lies. */
COMBINE(moments)
{
    double left = f64_from_bits(p.a), right = f64_from_bits(q.a), count = left + right;
    double step = (f64_from_bits(q.b) - f64_from_bits(p.b)) + (f64_from_bits(q.c) - f64_from_bits(p.c));
    double shift = step * (right / count);
    double squares = (f64_from_bits(p.d) + f64_from_bits(q.d)) + step * shift * left;
    uint64_t mean = f64_to_bits(f64_from_bits(p.c) + shift);
    return state_of(f64_to_bits(count), left == 0 ? q.b : p.b,
                    left == 0 ? q.c : right == 0 ? p.c : mean,
                    left == 0 ? q.d : right == 0 ? p.d : f64_to_bits(squares));
}

/* x * 0 is NaN for an infinity, as the variance then is. */
LIFT(deviation, f64) { return state_of(f64_to_bits(1.0), f64_to_bits(x), 0, f64_to_bits(fabs(x * 0.0))); }
LIFT(nan_deviation, f64)
{
    struct state s = deviation_lift_f64(x);
    return state_of(x == x ? s.a : 0, s.b, 0, x == x ? s.d : 0);
}
PLAIN_LIFT4(deviation, moments, f64)
PLAIN_LIFT4(nan_deviation, moments, f64)
FINISH(deviation, f64, f64) { return f64_canonical(f64_from_bits(s.d)); }
FINISH(nan_deviation, f64, f64) { return f64_canonical(f64_from_bits(s.d)); }
/* clang-format on */

#endif
