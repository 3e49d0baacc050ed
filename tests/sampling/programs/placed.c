/* "placed serial|parallel CPU CPU": two pinned threads each work on half of an array of 64 MiB. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { HALF = 32 << 20, STEP = 4096 };

static volatile char *array;
static int is_serial, cpus[2];
static pthread_barrier_t done;

static void pin(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    if (sched_setaffinity(0, sizeof set, &set) < 0)
        abort();
}

static void fill_all(void)
{
    for (long i = 0; i < 2 * HALF; i += STEP)
        array[i] = 1; /* serial touch */
}

static void *work(void *second)
{
    volatile char *half = array + (second ? HALF : 0);
    struct timespec used = {0};
    pin(cpus[second != NULL]);
    for (long i = 0; !is_serial && i < HALF; i += STEP)
        half[i] = 2; /* parallel touch */
    while (used.tv_sec < 1) {
        for (long i = 0; i < HALF; i += STEP)
            half[i]++;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
    /* It stays until the end, as the threads of OpenMP do. */
    pthread_barrier_wait(&done);
    if (second)
        pause();
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t other;
    if (argc != 4)
        return 2;
    is_serial = strcmp(argv[1], "serial") == 0;
    cpus[0] = atoi(argv[2]);
    cpus[1] = atoi(argv[3]);
    pin(cpus[0]);
    /* The guards keep the kernel from merging it with a neighbour. */
    char *all = mmap(NULL, 2 * HALF + 2 * STEP, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + STEP, 2 * HALF, PROT_READ | PROT_WRITE) < 0)
        return 1;
    array = all + STEP;
    if (is_serial)
        fill_all();
    if (pthread_barrier_init(&done, NULL, 2) != 0 ||
        pthread_create(&other, NULL, work, &other) != 0)
        return 1;
    work(NULL);
    return 0;
}
