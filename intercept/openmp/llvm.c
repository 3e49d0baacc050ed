/* The entry points of LLVM's and Intel's runtimes that tell more than OMPT does. */
#include "intercept/openmp/activity.h"
#include "intercept/openmp/ompt.h"
#include "intercept/openmp/waits.h"

ALWAYS_INLINE void *announce(const void *function, enum site_kind kind, enum call call)
{
    const struct site *site = activity_site(function, kind);
    ompt_announce(site);
    return (LIKELY(site->runtime) ? site->runtime : activity_present_runtime(activity_own()))
        ->functions[call];
}

EXPORTED void *entry_task_alloc(void *location, int32_t thread, int32_t flags, size_t size,
                                size_t shared_size, const void *function);
EXPORT_AS(entry_task_alloc, __kmpc_omp_task_alloc, LLVM_VERSION);
void *entry_task_alloc(void *location, int32_t thread, int32_t flags, size_t size,
                       size_t shared_size, const void *function)
{
    __typeof__(entry_task_alloc) *real = announce(function, SITE_TASK, CALL___kmpc_omp_task_alloc);
    return real(location, thread, flags, size, shared_size, function);
}

EXPORTED void entry_doacross_wait(void *location, int32_t thread, const int64_t *indices);
EXPORT_AS(entry_doacross_wait, __kmpc_doacross_wait, LLVM_VERSION);
void entry_doacross_wait(void *location, int32_t thread, const int64_t *indices)
{
    struct wait wait = begin_wait(__builtin_return_address(0), SITE_ORDERED);
    __typeof__(entry_doacross_wait) *real = wait.runtime->functions[CALL___kmpc_doacross_wait];
    real(location, thread, indices);
    end_wait(wait);
}

/*
 * __kmpc_fork_call() takes any number of pointers, which C cannot pass on. So its entry saves the
 * registers of the arguments around this call, and then jumps to the function that it returns.
 */
void *llvm_announce_fork(void *location, int32_t count, const void *function);
__attribute__((used)) void *llvm_announce_fork(void *location, int32_t count, const void *function)
{
    (void)location, (void)count;
    return announce(function, SITE_PARALLEL, CALL___kmpc_fork_call);
}

#if defined(__x86_64__)
#define FORK_ENTRY                                                                                 \
    "endbr64\n"                                                                                    \
    ".irp name, rax, rdi, rsi, rdx, rcx, r8, r9\n"                                                 \
    "push %\\name\n"                                                                               \
    ".cfi_adjust_cfa_offset 8\n"                                                                   \
    ".endr\n"                                                                                      \
    "call llvm_announce_fork\n"                                                                    \
    "mov %rax, %r11\n"                                                                             \
    ".irp name, r9, r8, rcx, rdx, rsi, rdi, rax\n"                                                 \
    "pop %\\name\n"                                                                                \
    ".cfi_adjust_cfa_offset -8\n"                                                                  \
    ".endr\n"                                                                                      \
    "jmp *%r11\n"
#elif defined(__aarch64__)
#define FORK_ENTRY                                                                                 \
    "hint 34\n" /* bti c */                                                                        \
    "stp x29, x30, [sp, -80]!\n"                                                                   \
    ".cfi_def_cfa_offset 80\n"                                                                     \
    ".cfi_offset 29, -80\n"                                                                        \
    ".cfi_offset 30, -72\n"                                                                        \
    "stp x0, x1, [sp, 16]\n"                                                                       \
    "stp x2, x3, [sp, 32]\n"                                                                       \
    "stp x4, x5, [sp, 48]\n"                                                                       \
    "stp x6, x7, [sp, 64]\n"                                                                       \
    "bl llvm_announce_fork\n"                                                                      \
    "mov x16, x0\n"                                                                                \
    "ldp x0, x1, [sp, 16]\n"                                                                       \
    "ldp x2, x3, [sp, 32]\n"                                                                       \
    "ldp x4, x5, [sp, 48]\n"                                                                       \
    "ldp x6, x7, [sp, 64]\n"                                                                       \
    "ldp x29, x30, [sp], 80\n"                                                                     \
    ".cfi_def_cfa_offset 0\n"                                                                      \
    ".cfi_restore 29\n"                                                                            \
    ".cfi_restore 30\n"                                                                            \
    "br x16\n"
#endif

#ifdef FORK_ENTRY
__asm__(".pushsection .text\n"
        ".balign 16\n"
        ".globl entry_fork_call\n"
        ".type entry_fork_call, %function\n"
        "entry_fork_call:\n"
        ".cfi_startproc\n" FORK_ENTRY ".cfi_endproc\n"
        ".size entry_fork_call, . - entry_fork_call\n"
        ".popsection\n");
EXPORT_AS(entry_fork_call, __kmpc_fork_call, LLVM_VERSION);
#endif
