/* Embedding the file that GPU_IMAGE names. */
#include "gpu/image.h"

#ifdef GPU_IMAGE
#define IMAGE_BYTES ".incbin \"" GPU_IMAGE "\"\n"
#else
#define IMAGE_BYTES ""
#endif

__asm__(".pushsection .rodata.gpu_image, \"a\"\n"
        ".globl gpu_image, gpu_image_size\n"
        ".hidden gpu_image, gpu_image_size\n"
        ".balign 16\n"
        "gpu_image:\n" IMAGE_BYTES "1:\n"
        ".balign 4\n"
        "gpu_image_size: .4byte 1b - gpu_image\n"
        ".popsection");
