/*
 * Known events in functions that take turns far faster than any clock is sampled.
 *   events faults ROUNDS   a round is 60 faults in touch_many(), 20 in touch_few(), none in spin()
 *   events fork ROUNDS     the same in two processes
 *   events flops ROUNDS    a round is 8,000 operations in 3,000 instructions in vector_work(), and
 *                          1,000 in 6,000 in scalar_work()
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static long page;

APART void touch_many(volatile char *memory, int count)
{
    for (int i = 0; i < count; i++) /* many */
        memory[i * page] = 1;
}

APART void touch_few(volatile char *memory, int count)
{
    for (int i = 0; i < count; i++)
        memory[i * page] = 2;
}

APART void spin(void)
{
    for (volatile int i = 0; i < 200000; i++)
        ;
}

static int fault(long rounds)
{
    page = getpagesize();
    char *memory =
        mmap(NULL, 80 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; memory != MAP_FAILED && i < rounds; i++) {
        touch_many(memory, 60);
        spin();
        touch_few(memory + 60 * page, 20);
        madvise(memory, 80 * page, MADV_DONTNEED);
    }
    return memory == MAP_FAILED;
}

#ifdef __x86_64__
APART void vector_work(long count)
{
    __asm__ volatile("1: vfmadd231pd %%ymm0, %%ymm0, %%ymm1; dec %0; jnz 1b"
                     : "+r"(count)
                     :
                     : "xmm1", "cc");
}

APART void scalar_work(long count)
{
    __asm__ volatile("1: vaddsd %%xmm0, %%xmm0, %%xmm1; nop; nop; nop; dec %0; jnz 1b"
                     : "+r"(count)
                     :
                     : "xmm1", "cc");
}

static void compute(long rounds)
{
    __asm__ volatile("vzeroall");
    for (long i = 0; i < rounds; i++) {
        vector_work(1000);
        scalar_work(1000);
    }
}
#endif

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
#ifdef __x86_64__
    if (strcmp(argv[1], "flops") == 0) {
        compute(atol(argv[2]));
        return 0;
    }
#endif
    pid_t child = strcmp(argv[1], "fork") == 0 ? fork() : 0;
    int status = fault(atol(argv[2]));
    if (child > 0)
        waitpid(child, NULL, 0);
    return status;
}
