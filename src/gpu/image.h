/* The kernels of cuda/, as a fatbin inside the program. */
#ifndef TENSQ_GPU_IMAGE_H
#define TENSQ_GPU_IMAGE_H

#include <stdint.h>

extern const unsigned char gpu_image[];
extern const uint32_t gpu_image_size; /* 0 in a build without nvcc */

#endif
