#ifdef __x86_64__
#include "profile/library/registers.h"

#include <cpuid.h>
#include <stdbool.h>

/* The code below reads these. */
__attribute__((used, visibility("hidden"))) bool registers_have_xsave, registers_tell_use;

void registers_start(void)
{
    enum { XSAVE_LEAF = 0xd, HAS_XINUSE = 4 };
    unsigned a, b, c, d;
    registers_have_xsave = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE;
    __builtin_cpu_init();
    registers_tell_use = __builtin_cpu_supports("avx") &&
                         __get_cpuid_count(XSAVE_LEAF, 1, &a, &b, &c, &d) && a & HAS_XINUSE;
}

/*
 * XSAVE takes some 200 ns, which every traced call would pay twice. Mostly the upper halves of the
 * vectors are unused (XINUSE bits 2 and 6) and the x87 stack is empty; then the XMM registers do.
 * The mask 0xe7 stands for x87, SSE, AVX and AVX-512, which take at most 2688 bytes.
 */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl registers_call\n"
        ".hidden registers_call\n"
        ".type registers_call, @function\n"
        "registers_call:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_adjust_cfa_offset 8\n"
        "    .cfi_rel_offset %rbp, 0\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    .irp name, rcx, rsi, rdi, r8, r9, r10, r11\n"
        "    push %\\name\n"
        "    .endr\n"
        "    mov %rax, %r11\n"
        "    mov %rdx, %rdi\n"
        "    cmpb $0, registers_tell_use(%rip)\n"
        "    je .Lsave_all\n"
        "    mov $1, %ecx\n"
        "    xgetbv\n"
        "    test $0x44, %al\n"
        "    jnz .Lsave_all\n"
        "    fnstsw %ax\n"
        "    test $0x38, %ah\n"
        "    jnz .Lsave_all\n"

        "    sub $256, %rsp\n"
        "    and $-16, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps %xmm\\n, 16 * \\n(%rsp)\n"
        "    .endr\n"
        "    call *%r11\n"
        "    vzeroupper\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps 16 * \\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        ".Lrestore_integers:\n"
        "    lea -56(%rbp), %rsp\n"
        "    .irp name, r11, r10, r9, r8, rdi, rsi, rcx\n"
        "    pop %\\name\n"
        "    .endr\n"
        "    .cfi_remember_state\n"
        "    pop %rbp\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    .cfi_restore %rbp\n"
        "    ret\n"
        "    .cfi_restore_state\n"

        ".Lsave_all:\n"
        "    sub $2688, %rsp\n"
        "    and $-64, %rsp\n"
        "    cmpb $0, registers_have_xsave(%rip)\n"
        "    je .Lsave_without_xsave\n"
        "    xor %edx, %edx\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    mov %rdx, 512 + 8 * \\n(%rsp)\n"
        "    .endr\n"
        "    mov $0xe7, %eax\n"
        "    xsave64 (%rsp)\n"
        "    emms\n"
        "    call *%r11\n"
        "    xor %edx, %edx\n"
        "    mov $0xe7, %eax\n"
        "    xrstor64 (%rsp)\n"
        "    jmp .Lrestore_integers\n"

        ".Lsave_without_xsave:\n"
        "    fxsave64 (%rsp)\n"
        "    emms\n"
        "    call *%r11\n"
        "    fxrstor64 (%rsp)\n"
        "    jmp .Lrestore_integers\n"
        "    .cfi_endproc\n"
        ".size registers_call, . - registers_call\n"
        ".popsection");
#endif
