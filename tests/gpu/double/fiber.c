/* Switching stacks. swapcontext would make a system call each time, and there is a switch for
 * every thread at every barrier. */
#include "fiber.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "journal.h"

enum { STACK_SIZE = (SANITIZED ? 512 : 128) << 10, CACHE_LINE = 64, STAGGER_STEPS = 31 };

#define SWAP_STACKS(body)                                                                  \
    __asm__(".pushsection .text\n.p2align 4\n.globl fiber_swap_stacks\n"                   \
            ".hidden fiber_swap_stacks\n.type fiber_swap_stacks, %function\n"              \
            "fiber_swap_stacks:\n" body ".size fiber_swap_stacks, . - fiber_swap_stacks\n" \
            ".popsection\n")

/* A new stack holds FRAME_WORDS words, of which the switch takes ENTRY_WORD as its way back. */
/* clang-format off */
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, ENTRY_WORD = 6 };
SWAP_STACKS("push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
            "mov %rsp, (%rdi)\n mov %rsi, %rsp\n"
            "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n"
            "ret\n");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, ENTRY_WORD = 11 };
SWAP_STACKS("sub sp, sp, #160\n"
            "stp x19, x20, [sp, #0]\n  stp x21, x22, [sp, #16]\n stp x23, x24, [sp, #32]\n"
            "stp x25, x26, [sp, #48]\n stp x27, x28, [sp, #64]\n stp x29, x30, [sp, #80]\n"
            "stp d8, d9, [sp, #96]\n    stp d10, d11, [sp, #112]\n"
            "stp d12, d13, [sp, #128]\n stp d14, d15, [sp, #144]\n"
            "mov x2, sp\n str x2, [x0]\n mov sp, x1\n"
            "ldp x19, x20, [sp, #0]\n  ldp x21, x22, [sp, #16]\n ldp x23, x24, [sp, #32]\n"
            "ldp x25, x26, [sp, #48]\n ldp x27, x28, [sp, #64]\n ldp x29, x30, [sp, #80]\n"
            "ldp d8, d9, [sp, #96]\n    ldp d10, d11, [sp, #112]\n"
            "ldp d12, d13, [sp, #128]\n ldp d14, d15, [sp, #144]\n"
            "add sp, sp, #160\n"
            "ret\n");
#else
#error "the driver double switches stacks on x86-64 and AArch64 only"
#endif
/* clang-format on */

void fiber_create(struct fiber *fiber, unsigned number)
{
    size_t guard = (size_t)getpagesize();
    unsigned char *pages = mmap(NULL, guard + STACK_SIZE, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, guard, PROT_NONE) != 0)
        journal_give_up("the host cannot map a stack");
    fiber->bottom = pages + guard;
    /* Stacks whose tops were a whole number of pages apart would compete for a few cache sets. */
    fiber->size = STACK_SIZE - number % STAGGER_STEPS * 2 * CACHE_LINE;
}

void fiber_restart(struct fiber *fiber, void (*entry)(void))
{
    unsigned char *top = (unsigned char *)fiber->bottom + fiber->size;
    if (fiber->saved)
        ASAN_UNPOISON_MEMORY_REGION(fiber->saved, (size_t)(top - (unsigned char *)fiber->saved));
    uintptr_t *frame = (uintptr_t *)top - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[ENTRY_WORD] = (uintptr_t)entry;
    fiber->saved = frame;
}

#if SANITIZED
static _Thread_local struct fiber *departed;

/* The sanitizer tells where the stack just left lies, which is how the host's becomes known. */
void fiber_arrive(struct fiber *fiber)
{
    __sanitizer_finish_switch_fiber(fiber->fake_stack, &departed->bottom, &departed->size);
}

void fiber_switch(struct fiber *from, struct fiber *to)
{
    departed = from;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->bottom, to->size);
    fiber_swap_stacks(&from->saved, to->saved);
    fiber_arrive(from);
}
#endif
