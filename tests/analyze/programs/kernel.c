/* Usage: kernel plain|floating. Half a billion instructions, of which the lab knows all counts. */
#include <string.h>

int main(int argc, char **argv)
{
#ifdef __x86_64__
    long left = 50000000;
    if (argc > 1 && strcmp(argv[1], "floating") == 0)
        __asm__ volatile("1: .rept 8; addsd %%xmm1, %%xmm0; .endr; dec %0; jnz 1b"
                         : "+r"(left)
                         :
                         : "xmm0");
    else
        __asm__ volatile("1: .rept 8; add %%rax, %%rax; .endr; dec %0; jnz 1b"
                         : "+r"(left)
                         :
                         : "rax");
#endif
    return 0;
}
