/* The names of dtypes, and how two of them promote. */
#include "tensor/dtypes.h"

static const struct {
    const char *name, *short_name;
} names[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", "bool"},
    [DTYPE_I8] = {"int8", "i8"},
    [DTYPE_I16] = {"int16", "i16"},
    [DTYPE_I32] = {"int32", "i32"},
    [DTYPE_I64] = {"int64", "i64"},
    [DTYPE_U8] = {"uint8", "u8"},
    [DTYPE_U16] = {"uint16", "u16"},
    [DTYPE_U32] = {"uint32", "u32"},
    [DTYPE_U64] = {"uint64", "u64"},
    [DTYPE_F16] = {"float16", "f16"},
    [DTYPE_BF16] = {"bfloat16", "bf16"},
    [DTYPE_F32] = {"float32", "f32"},
    [DTYPE_F64] = {"float64", "f64"},
    [DTYPE_C64] = {"complex64", "c64"},
    [DTYPE_C128] = {"complex128", "c128"},
    [DTYPE_E4M3FN] = {"float8_e4m3fn", NULL},
    [DTYPE_E5M2] = {"float8_e5m2", NULL},
    [DTYPE_E4M3FNUZ] = {"float8_e4m3fnuz", NULL},
    [DTYPE_E5M2FNUZ] = {"float8_e5m2fnuz", NULL},
    [DTYPE_E8M0] = {"float8_e8m0fnu", NULL},
    [DTYPE_E2M1] = {"float4_e2m1fn", NULL},
};

const char *dtype_name(enum dtype dtype)
{
    return names[dtype].name;
}

const char *dtype_short_name(enum dtype dtype)
{
    return names[dtype].short_name ? names[dtype].short_name : names[dtype].name;
}

bool dtype_from_name(const char *name, enum dtype *dtype)
{
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        if (strcmp(name, names[each].name) == 0 || strcmp(name, dtype_short_name(each)) == 0) {
            *dtype = each;
            return true;
        }
    }
    return false;
}

static enum dtype promote_mixed_signs(enum dtype with_sign, enum dtype without)
{
    if (dtype_size(with_sign) > dtype_size(without))
        return with_sign;
    return without == DTYPE_U64 ? DTYPE_F64 : (enum dtype)(DTYPE_I16 + (without - DTYPE_U8));
}

enum dtype dtype_promote(enum dtype a, enum dtype b)
{
    enum dtype low = a < b ? a : b, high = a < b ? b : a;
    if (low == high || low == DTYPE_BOOL)
        return high;
    if (dtype_is_storage(high))
        return dtype_promote(low, DTYPE_F32);
    if (dtype_is_integer(high))
        return dtype_is_signed(low) == dtype_is_signed(high) ? high
                                                             : promote_mixed_signs(low, high);
    /* A float holds an integer of half its width. */
    size_t needed = dtype_is_integer(low) ? 2 * dtype_size(low) : dtype_size(dtype_real(low));
    if (dtype_is_half(low) && dtype_is_half(high))
        return DTYPE_F32;
    if (needed <= dtype_size(dtype_real(high)))
        return high;
    if (dtype_is_complex(high))
        return DTYPE_C128;
    return needed <= dtype_size(DTYPE_F32) ? DTYPE_F32 : DTYPE_F64;
}
