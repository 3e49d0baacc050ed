/* Work that needs more stack than a thread of the program may have. */
#include "runtime/core/private.h"
#include "runtime/core/quiet.h"

#include <sys/mman.h>
#include <unistd.h>

/* libdw's readers keep large tables on the stack. */
enum { STACK_SIZE = 8 << 20 };

#if defined(__x86_64__)
#define CALL_ON_STACK                                                                              \
    "push %rbp; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbp, 0; mov %rsp, %rbp;"                \
    ".cfi_def_cfa_register %rbp; mov %rdx, %rsp; call *%rsi; leave; .cfi_def_cfa %rsp, 8; ret"
#elif defined(__aarch64__)
#define CALL_ON_STACK                                                                              \
    "stp x29, x30, [sp, -16]!; mov x29, sp; .cfi_def_cfa x29, 16; .cfi_offset x29, -16;"           \
    ".cfi_offset x30, -8; mov sp, x2; blr x1; mov sp, x29; ldp x29, x30, [sp], 16;"                \
    ".cfi_def_cfa sp, 0; ret"
#endif

#ifdef CALL_ON_STACK
/* Not swapcontext(), of which a program's AddressSanitizer would warn. */
__attribute__((visibility("hidden"))) void call_on_stack(void *argument, void (*work)(void *),
                                                         char *top);
__asm__(".pushsection .text; .p2align 4; .type call_on_stack, %function; call_on_stack:"
        ".cfi_startproc;" CALL_ON_STACK "; .cfi_endproc; .popsection");
#else
#define call_on_stack(argument, work, top) (work)(argument)
#endif

void corescope_aside(void (*work)(void *), void *argument)
{
    struct quiet quiet;
    sigset_t size_signal;
    quiet_begin(&quiet);
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) {
        work(argument);
    } else {
        mprotect(stack, (size_t)getpagesize(), PROT_NONE);
        call_on_stack(argument, work, stack + STACK_SIZE);
        munmap(stack, STACK_SIZE);
    }
    sigemptyset(&size_signal);
    sigaddset(&size_signal, SIGXFSZ);
    if (!sigismember(&quiet.former_mask, SIGXFSZ))
        sigtimedwait(&size_signal, NULL, &(struct timespec){0});
    quiet_end(&quiet);
}
