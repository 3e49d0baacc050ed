/* Regions and tasks of several shapes. The argument chooses one. */
#include "truth.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline)) static

static atomic_long total;

APART void tasks_in_barriers(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp master
        for (int i = 0; i < 10; i++) {
#pragma omp task
            total += (long)nap(20);
        }
#pragma omp barrier
#pragma omp master
        for (int i = 0; i < 6; i++) {
#pragma omp task
            total += (long)nap(30);
        }
    }
    tell("tasks", (double)total);
}

APART long fibonacci(int n)
{
    long a = 0, b = 0;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b) untied
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

APART void recursion(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    tell("fibonacci", (double)fibonacci(20));
}

APART void inner(void)
{
#pragma omp parallel num_threads(2)
    total += (long)nap(50);
}

APART void nested(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    for (int i = 0; i < 2; i++)
        inner();
    tell("inner", (double)total);
}

APART void brief(void)
{
    for (int i = 0; i < 3000; i++) {
#pragma omp parallel num_threads(1)
        {
#pragma omp critical
            total++;
#pragma omp barrier
        }
    }
}

APART void forking(void)
{
#pragma omp parallel num_threads(1)
    total++;
    if (fork() == 0) {
        for (int i = 0; i < 3; i++) {
#pragma omp parallel num_threads(2)
            total++;
        }
        _exit(0);
    }
    wait(NULL);
}

APART void leaving(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
        if (omp_get_thread_num() == 1)
            _exit(7);
        pause();
    }
}

/* Thread 0 touches 1000 fresh pages, and thread 1 touches 3000. */
APART void faults(void)
{
    size_t page = (size_t)getpagesize();
    char *pages =
        mmap(NULL, 4000 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, 4000 * page, MADV_NOHUGEPAGE);
#pragma omp parallel num_threads(2)
    for (int me = omp_get_thread_num(), i = me * 1000; i < (me ? 4000 : 1000); i++)
        pages[i * page] = 1;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } shapes[] = {{"tasks", tasks_in_barriers}, {"recursion", recursion},
                  {"nested", nested},           {"brief", brief},
                  {"forking", forking},         {"faults", faults},
                  {"leaving", leaving}};
    for (size_t i = 0; argc > 1 && i < sizeof shapes / sizeof *shapes; i++)
        if (strcmp(argv[1], shapes[i].name) == 0)
            shapes[i].run();
    return 0;
}
