/* Recognising and making types, by the conventions of h5py. */
#include "io/hdf5/libhdf5/types.h"

#include <limits.h>

#include "base/sizes.h"

enum { NESTING_MAX = 32 };

static const struct h5_float {
    enum dtype dtype;
    size_t exponent_bits, fraction_bits;
} floats[] = {{DTYPE_F16, 5, 10}, {DTYPE_BF16, 8, 7}, {DTYPE_F32, 8, 23}, {DTYPE_F64, 11, 52}};

static size_t bias_of(const struct h5_float *format)
{
    return ((size_t)1 << (format->exponent_bits - 1)) - 1;
}

static bool fills_its_bytes(hid_t type, enum dtype dtype)
{
    H5T_order_t order = H5Tget_order(type);
    return H5Tget_size(type) == dtype_size(dtype) &&
           H5Tget_precision(type) == dtype_size(dtype) * CHAR_BIT && H5Tget_offset(type) == 0 &&
           (order == H5T_ORDER_LE || order == H5T_ORDER_BE);
}

static bool take_integer(hid_t type, struct element_format *storage, bool *is_exact)
{
    bool is_signed = H5Tget_class(type) == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2;
    for (enum dtype dtype = is_signed ? DTYPE_I8 : DTYPE_U8;
         dtype <= (is_signed ? DTYPE_I64 : DTYPE_U64); dtype++) {
        if (H5Tget_size(type) <= dtype_size(dtype)) {
            *storage =
                (struct element_format){dtype, .big_endian = H5Tget_order(type) == H5T_ORDER_BE};
            *is_exact = fills_its_bytes(type, dtype);
            return true;
        }
    }
    return false;
}

static bool take_float(hid_t type, struct element_format *storage, bool *is_exact)
{
    size_t sign, exponent, exponent_bits, fraction, fraction_bits;
    if (H5Tget_fields(type, &sign, &exponent, &exponent_bits, &fraction, &fraction_bits) < 0)
        return false;
    for (const struct h5_float *each = floats; each < floats + COUNT_OF(floats); each++) {
        *storage =
            (struct element_format){each->dtype, .big_endian = H5Tget_order(type) == H5T_ORDER_BE};
        *is_exact = fills_its_bytes(type, each->dtype) && exponent_bits == each->exponent_bits &&
                    fraction_bits == each->fraction_bits && fraction == 0 &&
                    exponent == fraction_bits && sign == exponent + exponent_bits &&
                    H5Tget_ebias(type) == bias_of(each) && H5Tget_norm(type) == H5T_NORM_IMPLIED;
        if (*is_exact || (!dtype_is_half(each->dtype) && exponent_bits <= each->exponent_bits &&
                          fraction_bits <= each->fraction_bits))
            return true;
    }
    return false;
}

static bool take_enum(hid_t type, struct element_format *storage, bool *is_exact)
{
    hid_t base = H5Tget_super(type);
    uint8_t no = 1, yes = 0;
    bool is_number = take_integer(base, storage, is_exact) && *is_exact;
    H5Tclose(base);
    if (is_number && H5Tget_size(type) == 1 && H5Tget_nmembers(type) == 2 &&
        H5Tenum_valueof(type, "FALSE", &no) >= 0 && H5Tenum_valueof(type, "TRUE", &yes) >= 0 &&
        no == 0 && yes == 1)
        storage->dtype = DTYPE_BOOL;
    return is_number && H5Tget_size(type) == dtype_size(storage->dtype);
}

static bool take_complex(hid_t type, bool of_matlab, struct element_format *storage, bool *is_exact)
{
    if (H5Tget_nmembers(type) != 2 || H5Tget_member_index(type, of_matlab ? "real" : "r") != 0 ||
        H5Tget_member_index(type, of_matlab ? "imag" : "i") != 1)
        return false;
    hid_t re = H5Tget_member_type(type, 0), im = H5Tget_member_type(type, 1);
    bool is_pair = H5Tget_class(re) == H5T_FLOAT && H5Tequal(re, im) > 0 &&
                   take_float(re, storage, is_exact) && *is_exact &&
                   !dtype_is_half(storage->dtype) && H5Tget_member_offset(type, 0) == 0 &&
                   H5Tget_member_offset(type, 1) == H5Tget_size(re) &&
                   H5Tget_size(type) == 2 * H5Tget_size(re);
    H5Tclose(re);
    H5Tclose(im);
    if (is_pair)
        storage->dtype = storage->dtype == DTYPE_F32 ? DTYPE_C64 : DTYPE_C128;
    return is_pair;
}

bool h5_type_is_number(hid_t type, bool of_matlab, struct element_format *storage, bool *is_exact)
{
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_BITFIELD:
        return take_integer(type, storage, is_exact);
    case H5T_FLOAT:
        return take_float(type, storage, is_exact);
    case H5T_ENUM:
        return take_enum(type, storage, is_exact);
    case H5T_COMPOUND:
        return take_complex(type, of_matlab, storage, is_exact);
    default:
        return false;
    }
}

static bool is_plain(hid_t type, int depth)
{
    H5T_class_t class = H5Tget_class(type);
    struct element_format storage;
    bool plain = depth < NESTING_MAX;
    if (class != H5T_COMPOUND && class != H5T_ARRAY)
        return class == H5T_STRING
                   ? H5Tis_variable_str(type) == 0
                   : class == H5T_OPAQUE ||
                         (h5_type_is_number(type, false, &storage, &plain) && plain);
    for (int i = 0; plain && i < (class == H5T_ARRAY ? 1 : H5Tget_nmembers(type)); i++) {
        hid_t part =
            class == H5T_ARRAY ? H5Tget_super(type) : H5Tget_member_type(type, (unsigned)i);
        plain = is_plain(part, depth + 1);
        H5Tclose(part);
    }
    return plain;
}

bool h5_type_is_plain(hid_t type)
{
    return is_plain(type, 0);
}

static hid_t make_half(const struct h5_float *format)
{
    size_t bits = format->exponent_bits + format->fraction_bits;
    hid_t type = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(type, bits, format->fraction_bits, format->exponent_bits, 0,
                  format->fraction_bits);
    H5Tset_size(type, sizeof(uint16_t));
    H5Tset_ebias(type, bias_of(format));
    return type;
}

hid_t h5_type_of(enum dtype dtype)
{
    const hid_t known[DTYPE_COUNT] = {[DTYPE_I8] = H5T_STD_I8LE,
                                      H5T_STD_I16LE,
                                      H5T_STD_I32LE,
                                      H5T_STD_I64LE,
                                      H5T_STD_U8LE,
                                      H5T_STD_U16LE,
                                      H5T_STD_U32LE,
                                      H5T_STD_U64LE,
                                      [DTYPE_F32] = H5T_IEEE_F32LE,
                                      H5T_IEEE_F64LE};
    hid_t type = H5I_INVALID_HID;
    if (known[dtype]) {
        type = H5Tcopy(known[dtype]);
    } else if (dtype_is_half(dtype)) {
        type = make_half(&floats[dtype - DTYPE_F16]);
    } else if (dtype == DTYPE_BOOL) {
        type = H5Tenum_create(H5T_STD_I8LE);
        H5Tenum_insert(type, "FALSE", &(int8_t){0});
        H5Tenum_insert(type, "TRUE", &(int8_t){1});
    } else if (dtype_is_complex(dtype)) {
        type = H5Tcreate(H5T_COMPOUND, dtype_size(dtype));
        H5Tinsert(type, "r", 0, known[dtype_real(dtype)]);
        H5Tinsert(type, "i", dtype_size(dtype) / 2, known[dtype_real(dtype)]);
    }
    return type;
}

hid_t h5_type_of_text(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}
