/*
 * Stands in front of longjmp(). It is in liblikwid and in libTAU, since either may be the only one
 * that precedes the C library.
 */
#undef _FORTIFY_SOURCE /* which would rename them */
#include "runtime/core/private.h"

#include <dlfcn.h>
#include <setjmp.h>

typedef void jump_function(jmp_buf, int);

EXPORTED __attribute__((noreturn)) jump_function __longjmp_chk;

/* glibc saves the stack pointer XORed with a secret, and on x86-64 rotated. */
#if defined(__x86_64__) && defined(__GLIBC__)
static uintptr_t secret_xor_stack_pointer(const jmp_buf target)
{
    uintptr_t saved = target->__jmpbuf[6];
    return saved >> 17 | saved << 47;
}
#define KNOWS_JUMP_TARGETS
#elif defined(__aarch64__) && defined(__GLIBC__)
static uintptr_t secret_xor_stack_pointer(const jmp_buf target)
{
    return target->__jmpbuf[13];
}
#define KNOWS_JUMP_TARGETS
#endif

#ifdef KNOWS_JUMP_TARGETS
__attribute__((noinline)) static uintptr_t callers_stack_pointer(void)
{
    return (uintptr_t)__builtin_dwarf_cfa();
}

static uintptr_t stack_pointer_of(const jmp_buf target)
{
    jmp_buf here;
    _setjmp(here);
    uintptr_t secret = secret_xor_stack_pointer(here) ^ callers_stack_pointer();
    return secret_xor_stack_pointer(target) ^ secret;
}
#else
/* The functions that are skipped end when the one that was jumped to returns. */
#define stack_pointer_of(target) 0
#endif

static jump_function *real_jump, *real_checked_jump;

/* Early, since a signal handler may jump, and must not call dlsym(). */
__attribute__((constructor)) static void find_jumps(void)
{
    /* glibc's three plain jumps are one function. */
    real_jump = (jump_function *)dlsym(RTLD_NEXT, "siglongjmp");
    real_checked_jump = (jump_function *)dlsym(RTLD_NEXT, "__longjmp_chk");
}

__attribute__((noreturn)) static void jump(jump_function *const *real, jmp_buf target, int value)
{
    if (!*real)
        find_jumps();
    corescope_before_jump(stack_pointer_of(target));
    (*real)(target, value);
    __builtin_unreachable();
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
EXPORTED void longjmp(jmp_buf target, int value)
{
    jump(&real_jump, target, value);
}

EXPORTED void _longjmp(jmp_buf target, int value)
{
    jump(&real_jump, target, value);
}

EXPORTED void siglongjmp(jmp_buf target, int value)
{
    jump(&real_jump, target, value);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void __longjmp_chk(jmp_buf target, int value)
{
    jump(&real_checked_jump, target, value);
}
