/* PyTorch's names for dtypes. */
#ifndef TENSQ_IO_PT_TYPES_H
#define TENSQ_IO_PT_TYPES_H

#include "scalar/dtype.h"

/* Such as "FloatStorage", or NULL for a dtype that is kept in an untyped storage. */
const char *pt_storage_name(enum dtype dtype);

/* Such as "float32", or NULL if PyTorch lacks it. */
const char *pt_dtype_name(enum dtype dtype);

#endif
