/* The names of dtypes. */
#include "io/safetensors/header.h"

static const char *const dtype_names[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "BOOL",
    [DTYPE_I8] = "I8",
    [DTYPE_I16] = "I16",
    [DTYPE_I32] = "I32",
    [DTYPE_I64] = "I64",
    [DTYPE_U8] = "U8",
    [DTYPE_U16] = "U16",
    [DTYPE_U32] = "U32",
    [DTYPE_U64] = "U64",
    [DTYPE_F16] = "F16",
    [DTYPE_BF16] = "BF16",
    [DTYPE_F32] = "F32",
    [DTYPE_F64] = "F64",
    [DTYPE_C64] = "C64",
    [DTYPE_E4M3FN] = "F8_E4M3",
    [DTYPE_E5M2] = "F8_E5M2",
    [DTYPE_E4M3FNUZ] = "F8_E4M3FNUZ",
    [DTYPE_E5M2FNUZ] = "F8_E5M2FNUZ",
    [DTYPE_E8M0] = "F8_E8M0",
    [DTYPE_E2M1] = "F4",
};

const char *header_dtype_name(enum dtype dtype)
{
    return dtype_names[dtype];
}

bool header_storage(const char *name, struct element_format *storage)
{
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        if (dtype_names[each] && strcmp(name, dtype_names[each]) == 0) {
            *storage = (struct element_format){each, .is_packed = each == DTYPE_E2M1};
            return true;
        }
    }
    return false;
}
