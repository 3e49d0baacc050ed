/* For the x86 guest. In each of two passes, thread i does (i + 1) * 1600000 scalar additions. */
#include <omp.h>

__attribute__((noinline)) static void add(void)
{
#pragma omp parallel
    {
        long rounds = 200000L * (omp_get_thread_num() + 1);
        __asm__ volatile("1: .rept 8; addsd %%xmm0, %%xmm1; .endr; dec %0; jnz 1b"
                         : "+r"(rounds)
                         :
                         : "xmm0", "xmm1", "cc");
    }
}

int main(void)
{
    add();
    add();
    return 0;
}
