/* Version 7.3: what the MATLAB_class of each object of an HDF5 file makes of it. */
#ifndef TENSQ_IO_MAT_CLASSES_H
#define TENSQ_IO_MAT_CLASSES_H

#include "io/tree.h"

/* Changes the variables of a tree that was read as HDF5_OF_MATLAB. */
bool mat_apply_classes(struct input *input, struct data *root, struct error *err);

#endif
