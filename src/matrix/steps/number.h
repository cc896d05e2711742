/* The elements, and what all routines do with them. A product of complex numbers says its fused
 * operations, which leaves a compiler none to find. */

#if NUMBER_IS_COMPLEX
typedef struct complex128 number;

TEAM_INLINE number number_of(double re, double im)
{
    number x = {re, im};
    return x;
}

TEAM_INLINE double re_of(number x)
{
    return x.re;
}

TEAM_INLINE double im_of(number x)
{
    return x.im;
}
#else
typedef double number;

TEAM_INLINE number number_of(double re, double im)
{
    (void)im;
    return re;
}

TEAM_INLINE double re_of(number x)
{
    return x;
}

TEAM_INLINE double im_of(number x)
{
    (void)x;
    return 0;
}
#endif

#define EPSILON 0x1p-52

TEAM_INLINE number real_number(double re)
{
    return number_of(re, 0);
}

TEAM_INLINE number conjugate(number x)
{
    return number_of(re_of(x), -im_of(x));
}

TEAM_INLINE number negated(number x)
{
    return number_of(-re_of(x), -im_of(x));
}

TEAM_INLINE number plus(number a, number b)
{
    return number_of(re_of(a) + re_of(b), im_of(a) + im_of(b));
}

TEAM_INLINE number minus(number a, number b)
{
    return number_of(re_of(a) - re_of(b), im_of(a) - im_of(b));
}

TEAM_INLINE number scaled(number x, double factor)
{
    return number_of(re_of(x) * factor, im_of(x) * factor);
}

TEAM_INLINE number shrunk(number x, double divisor)
{
    return number_of(re_of(x) / divisor, im_of(x) / divisor);
}

TEAM_INLINE number chosen(bool condition, number a, number b)
{
    return number_of(condition ? re_of(a) : re_of(b), condition ? im_of(a) : im_of(b));
}

/* sum + a * b */
TEAM_INLINE number add_product(number sum, number a, number b)
{
    double re = fma(re_of(a), re_of(b), re_of(sum));
    if (!NUMBER_IS_COMPLEX)
        return real_number(re);
    double im = fma(re_of(a), im_of(b), im_of(sum));
    return number_of(fma(im_of(a), -im_of(b), re), fma(im_of(a), re_of(b), im));
}

TEAM_INLINE number times(number a, number b)
{
    return NUMBER_IS_COMPLEX ? add_product(real_number(0), a, b) : scaled(a, re_of(b));
}

TEAM_INLINE double squared(number x)
{
    return re_of(times(x, conjugate(x)));
}

/* Within a factor of sqrt(2) of the magnitude, and cheaper. */
TEAM_INLINE double size_of(number x)
{
    return NUMBER_IS_COMPLEX ? fabs(re_of(x)) + fabs(im_of(x)) : fabs(re_of(x));
}

/* Magnitudes have the order of their bits, with NaN last, and a maximum of integers vectorises. */
TEAM_INLINE int64_t bits_of(double x)
{
    return (int64_t)(f64_to_bits(x) & ~F64_SIGN);
}

TEAM_INLINE int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

TEAM_INLINE int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The bits of the larger part. */
TEAM_INLINE int64_t key_of(number x)
{
    return most(bits_of(re_of(x)), bits_of(im_of(x)));
}

TEAM_INLINE bool is_finite_key(int64_t key)
{
    return key < (int64_t)F64_INFINITY;
}

/* A normal power of two that brings such a magnitude as near to 1 as any does. */
TEAM_INLINE double unit_for(int64_t key)
{
    int64_t exponent = least(most(key >> F64_FRACTION_BITS, 1), 2 * F64_BIAS - 1);
    return f64_from_bits((uint64_t)(2 * F64_BIAS - exponent) << F64_FRACTION_BITS);
}

/* The same, or 1 where sums of squares are safe as they are. */
TEAM_INLINE double safe_unit_for(int64_t key)
{
    return key > bits_of(0x1p-400) && key < bits_of(0x1p400) ? 1 : unit_for(key);
}

TEAM_INLINE number quotient(number a, number b)
{
    if (!NUMBER_IS_COMPLEX)
        return shrunk(a, re_of(b));
    double unit = unit_for(key_of(b)) / 2;
    number divisor = scaled(b, unit);
    return shrunk(times(scaled(a, unit), conjugate(divisor)), squared(divisor));
}

TEAM_INLINE number as_result(number x)
{
    return number_of(f64_canonical(re_of(x) + 0.0), f64_canonical(im_of(x) + 0.0));
}

/* (c, s) has a length of 1, and is `length` times shorter than the pair that it was made of. */
struct givens {
    number c, s;
    double length;
};

TEAM_INLINE struct givens givens_of(number f, number g)
{
    int64_t key = most(key_of(f), key_of(g));
    double unit = safe_unit_for(key);
    if (unit != 1) {
        f = key == 0 ? real_number(1) : scaled(f, unit);
        g = scaled(g, unit);
    }
    double length = sqrt(squared(f) + squared(g));
    struct givens turn = {shrunk(f, length), shrunk(g, length), length};
    if (unit != 1)
        turn.length = key == 0 ? 0 : length / unit;
    return turn;
}

TEAM_INLINE number *row_of(const struct matrix *m, int64_t matrix, int64_t row)
{
    return (number *)m->data + matrix * m->gap + row * m->pitch;
}

TEAM_INLINE number element_of(const struct matrix *m, int64_t matrix, int64_t row, int64_t column)
{
    number x = row_of(m, matrix, row)[column * m->step];
    return m->is_conjugate ? conjugate(x) : x;
}

TEAM_INLINE void set_element(const struct matrix *m, int64_t matrix, int64_t row, int64_t column,
                             number x)
{
    row_of(m, matrix, row)[column * m->step] = m->is_conjugate ? conjugate(x) : x;
}

TEAM_INLINE int64_t index_at(const struct matrix *m, int64_t matrix, int64_t column)
{
    return (int64_t)re_of(element_of(m, matrix, 0, column));
}

/* Every thread of a line calls these two, and gets the answer. */
TEAM_INLINE int64_t largest_key(const number *x, int64_t count)
{
    int64_t key = 0;
    FOR_ALONG (i, 0, count)
        key = most(key, key_of(x[i]));
    return line_most(key);
}

/* The sum of a * conj(b). Term i goes to chain i % LINE_WIDTH, unless they are few. */
TEAM_INLINE number dot(const number *a, const number *b, int64_t count)
{
    enum { FEW = 8 };
    if (count <= FEW) {
        number sum = real_number(0);
        for (int64_t i = 0; i < count; i++)
            sum = add_product(sum, a[i], conjugate(b[i]));
        return number_of(line_first(re_of(sum)), line_first(im_of(sum)));
    }
    double re[STRIP] = {0}, im[STRIP] = {0};
    int64_t first = line_slot();
    for (; first + STRIP <= count; first += LINE_WIDTH) {
        FOR_STRIP (i, STRIP) {
            number sum =
                add_product(number_of(re[i], im[i]), a[first + i], conjugate(b[first + i]));
            re[i] = re_of(sum);
            im[i] = im_of(sum);
        }
    }
    FOR_STRIP (i, count - first) {
        number sum = add_product(number_of(re[i], im[i]), a[first + i], conjugate(b[first + i]));
        re[i] = re_of(sum);
        im[i] = im_of(sum);
    }
    return number_of(line_total(re), NUMBER_IS_COMPLEX ? line_total(im) : 0);
}

/* Calls `routine(s, matrix, first column, columns)` for the part's strips. The count is a constant
 * for all but the last, so that the loops over it dissolve. */
#define EACH_STRIP(routine, s, part)                                \
    FOR_STRIPS (first, (part).left, (part).right) {                 \
        if (STRIP == 1 || first + STRIP <= (part).right)            \
            routine(s, (part).matrix, first, STRIP);                \
        else                                                        \
            routine(s, (part).matrix, first, (part).right - first); \
    }
