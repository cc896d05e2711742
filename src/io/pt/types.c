/* The table of those names. */
#include "io/pt/types.h"

#include "tensor/dtypes.h"

const char *pt_storage_name(enum dtype dtype)
{
    static const char *const names[DTYPE_COUNT] = {
        [DTYPE_BOOL] = "BoolStorage",        [DTYPE_I8] = "CharStorage",
        [DTYPE_I16] = "ShortStorage",        [DTYPE_I32] = "IntStorage",
        [DTYPE_I64] = "LongStorage",         [DTYPE_U8] = "ByteStorage",
        [DTYPE_F16] = "HalfStorage",         [DTYPE_BF16] = "BFloat16Storage",
        [DTYPE_F32] = "FloatStorage",        [DTYPE_F64] = "DoubleStorage",
        [DTYPE_C64] = "ComplexFloatStorage", [DTYPE_C128] = "ComplexDoubleStorage"};
    return names[dtype];
}

/* Its float4 is a pair of values in each element. */
const char *pt_dtype_name(enum dtype dtype)
{
    return dtype == DTYPE_E2M1 ? NULL : dtype_name(dtype);
}
