/* Loops of known work. Each runs for a set CPU time, which it prints. A comment names each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline)) void

enum { N = 16000, SIDE = 120 };
double a[N], b[N], c[N];
volatile int size = N;

KERNEL triad(int n)
{
    for (int i = 0; i < n; i++) /* triad */
        a[i] = b[i] + 3 * c[i];
}

KERNEL recurrence(int n)
{
    double x = 1;
    for (int i = 0; i < n; i++) { /* recurrence */
        x = sqrt(x) / b[i];
        a[i] = x;
    }
}

static inline double mean(double left, double right)
{
    return 0.5 * (left + right);
}

KERNEL nest(int n)
{
    for (long row = 1; row < n / SIDE - 1; row++) {
        for (long i = 0; i < n / 140; i++) /* nest */
            a[row * SIDE + i] = mean(b[(row - 1) * SIDE + i], b[(row + 1) * SIDE + i]);
    }
}

static double cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static void run(const char *name, void (*kernel)(int), double seconds)
{
    double start = cpu_time();
    while (cpu_time() - start < seconds)
        for (int i = 0; i < 20; i++)
            kernel(size);
    printf("%s %f\n", name, cpu_time() - start);
}

/* With an argument, a child runs the recurrence. */
int main(int argc, char **argv __attribute__((unused)))
{
    for (int i = 0; i < N; i++)
        b[i] = c[i] = 1 + i % 3;
    pid_t child = argc > 1 ? fork() : 0;
    if (!child)
        run("recurrence", recurrence, 0.12);
    if (argc > 1 && !child)
        return 0;
    run("triad", triad, 0.06);
    run("nest", nest, 0.03);
    wait(NULL);
    return 0;
}
