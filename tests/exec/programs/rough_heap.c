/* Allocates where that is hard to wrap: "small" stack, "jumps" out of a handler, or a "crash". */
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#ifdef ALLOCATOR
/* It has no state that a jump could damage, and takes its calloc() from its malloc(). */
static _Alignas(16) char pool[1 << 24];
static _Atomic size_t used;

void *malloc(size_t size)
{
    static _Alignas(16) char reused[48];
    if (size == 13)
        raise(SIGALRM);
    if (size == 666)
        raise(SIGSEGV);
    return size == 47 ? reused : pool + (used += (size + 15) & ~15UL) - ((size + 15) & ~15UL);
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t size)
{
    return old ? memmove(malloc(size), old, size) : malloc(size);
}

void free(void *block)
{
    (void)block;
}
#else
static void *volatile kept;
static sigjmp_buf back;
static volatile int jumps;

static void jump_back(int number)
{
    siglongjmp(back, number);
}

static void *leak(void *unused)
{
    free(malloc(47));
    kept = calloc(7, 11);
    return unused;
}

static void jump_often(void)
{
    signal(SIGALRM, jump_back);
    free(malloc(47));
    if (!sigsetjmp(back, 1))
        kept = malloc(13);
    if (!sigsetjmp(back, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (jumps++; jumps < 500;)
        free(malloc(47));
    signal(SIGALRM, SIG_IGN);
    leak(NULL);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_attr_t small;
    if (strcmp(argv[argc - 1], "jumps") == 0)
        jump_often();
    if (strcmp(argv[argc - 1], "crash") == 0)
        kept = malloc(666);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    return pthread_create(&thread, &small, leak, NULL) || pthread_join(thread, NULL);
}
#endif
