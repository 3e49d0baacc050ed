/* Spends its time in known ways, and prints what it has measured of them, in microseconds. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define ROUTINE __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

ROUTINE void spin(double length)
{
    for (double end = now(CLOCK_THREAD_CPUTIME_ID) + length; now(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 300000; i++)
            KEEP_FRAME();
}

/* Prints its elapsed time and its CPU time. It sleeps for 0.2 s of the former. */
static void *spin_and_sleep(void *unused)
{
    double start = now(CLOCK_MONOTONIC);
    spin(150e3);
    usleep(200000);
    printf("%.0f %.0f\n", now(CLOCK_MONOTONIC) - start, now(CLOCK_THREAD_CPUTIME_ID));
    return unused;
}

static void *rival(void *unused)
{
    spin(150e3);
    return unused;
}

static int c11_rival(void *unused)
{
    return rival(unused) != NULL;
}

static void with_rival(void)
{
    pthread_t first;
    thrd_t second;
    pthread_create(&first, NULL, spin_and_sleep, NULL);
    thrd_create(&second, c11_rival, NULL);
    pthread_join(first, NULL);
    thrd_join(second, NULL);
}

static void *brief(void *unused)
{
    spin(5e3);
    return unused;
}

/* Prints the CPU time of all of them. */
static void with_brief_threads(void)
{
    for (int i = 0; i < 50; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, brief, NULL);
        pthread_join(thread, NULL);
    }
    printf("%.0f\n", now(CLOCK_PROCESS_CPUTIME_ID) - now(CLOCK_THREAD_CPUTIME_ID));
}

ROUTINE int in_kernel(void)
{
    static char buffer[8 << 20];
    int zero = open("/dev/zero", O_RDONLY);
    while (now(CLOCK_THREAD_CPUTIME_ID) < 300e3)
        if (read(zero, buffer, sizeof buffer) != sizeof buffer)
            return 1;
    printf("%.0f\n", now(CLOCK_THREAD_CPUTIME_ID));
    return 0;
}

ROUTINE void large_frame(void)
{
    char room[100 << 10];
    __asm__ volatile("" : : "r"(room) : "memory");
    spin(100e3);
    KEEP_FRAME();
}

ROUTINE void descend(int levels) /* NOLINT(misc-no-recursion) */
{
    if (levels)
        descend(levels - 1);
    else
        spin(100e3);
    KEEP_FRAME();
}

static volatile sig_atomic_t caught[NSIG];

static void count_signal(int number)
{
    caught[number]++;
}

/* It takes every signal, and must get just that of its own timer. setuid() needs the C library's.
 */
static int with_own_signals(void)
{
    pthread_t thread;
    for (int number = 1; number < NSIG; number++)
        signal(number, count_signal);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    pthread_create(&thread, NULL, rival, NULL);
    spin(100e3);
    int failed = setuid(getuid());
    pthread_join(thread, NULL);
    for (int number = 1; number < NSIG; number++)
        failed |= caught[number] != (number == SIGPROF);
    return failed;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "kernel") == 0)
        return in_kernel();
    if (strcmp(mode, "signals") == 0)
        return with_own_signals();
    if (strcmp(mode, "rival") == 0)
        with_rival();
    else if (strcmp(mode, "brief") == 0)
        with_brief_threads();
    else if (strcmp(mode, "large") == 0)
        large_frame();
    else if (strcmp(mode, "deep") == 0)
        descend(30);
    else
        spin(100e3);
    if (strcmp(mode, "exec") == 0)
        return execve(argv[2], argv + 2, (char *[]){NULL});
    return 0;
}
