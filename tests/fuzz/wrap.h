/* Standing in for a function of the product. fuzz.mk finds each WRAP and tells the linker, which
 * redirects the calls from other files than the function's own. */
#ifndef TENSQ_FUZZ_WRAP_H
#define TENSQ_FUZZ_WRAP_H

/* Declares wrapped_NAME, which is called instead, and real_NAME, both with the function's type. */
#define WRAP(name)                                            \
    __typeof__(name) wrapped_##name __asm__("__wrap_" #name); \
    __typeof__(name) real_##name __asm__("__real_" #name)

#endif
