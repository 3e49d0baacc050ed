/*
 * What one START and STOP pair costs, and what that is compared with.
 *
 *     pairs ns|instructions|user-instructions CASE...
 *
 * Prints "CASE,COST" for each. "instructions" include the kernel's. The cases take
 * turns, and the quickest round of each stands. With -DWITH_PAPI the pair is PAPI's.
 */
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_PAPI
#include <papi.h>
#define START PAPI_hl_region_begin
#define STOP PAPI_hl_region_end
#else
#include <likwid-marker.h>
#define START likwid_markerStartRegion
#define STOP likwid_markerStopRegion
#endif
#define PAIR(tag) (START(tag) | STOP(tag))

enum { PASSES = 10000, THREADS = 64, MOST_CASES = 16 };

static const char TAG[] = "sixteen-byte-tag";
static char tags[PASSES][sizeof TAG];
static int instruction_counter = -1;

static int open_event(uint32_t type, uint64_t config, int leader, bool user_only)
{
    struct perf_event_attr attr = {.size = sizeof attr, .type = type, .config = config};
    attr.exclude_kernel = user_only;
    attr.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
    if (fd < 0)
        abort();
    return fd;
}

static double spent(void)
{
    uint64_t words[4];
    if (instruction_counter >= 0 && read(instruction_counter, words, sizeof words) > 0)
        return (double)words[3];
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double pair(void)
{
    double before = spent();
    for (int i = 0; i < PASSES; i++)
        if (PAIR(TAG) != 0)
            abort();
    return (spent() - before) / PASSES;
}

/* The tag is not a constant of the program, so its text must be compared. */
static double pair_from_buffer(void)
{
    double before = spent();
    for (int i = 0; i < PASSES; i++)
        if (PAIR(tags[0]) != 0)
            abort();
    return (spent() - before) / PASSES;
}

__attribute__((noinline)) static void pause_briefly(void)
{
    for (int i = 0; i < 2000; i++)
        __asm__ volatile("");
}

/* With work inside and between the passes, so that no reading can serve twice. */
static double spaced_pair(void)
{
    enum { FEW = PASSES / 10 };
    double before = spent();
    for (int i = 0; i < 2 * FEW; i++)
        pause_briefly();
    double between = spent();
    for (int i = 0; i < FEW; i++) {
        START(TAG);
        pause_briefly();
        STOP(TAG);
        pause_briefly();
    }
    return (spent() - between - (between - before)) / FEW;
}

static void *wait_inside(void *barrier)
{
    START(TAG);
    pthread_barrier_wait(barrier);
    pthread_barrier_wait(barrier);
    STOP(TAG);
    return NULL;
}

/* While another thread is in the region. */
static double accompanied_pair(void)
{
    pthread_t other;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    if (pthread_create(&other, NULL, wait_inside, &barrier) != 0)
        abort();
    pthread_barrier_wait(&barrier);
    double cost = pair();
    pthread_barrier_wait(&barrier);
    pthread_join(other, NULL);
    return cost;
}

static double idle_pair(void)
{
    double before = spent();
    for (int i = 0; i < 10 * PASSES; i++)
        if (PAIR(TAG) == 0)
            abort();
    return (spent() - before) / (10 * PASSES);
}

static double pairs_by_step(long step)
{
    double before = spent();
    for (long i = 0, at = 0; i < PASSES; i++, at = (at + step) % PASSES)
        if (PAIR(tags[at]) != 0)
            abort();
    return (spent() - before) / PASSES;
}

/* The first walk brings back what the other cases have pushed out of the caches. */
static double regions_in_order(void)
{
    pairs_by_step(1);
    return pairs_by_step(1);
}

static double regions_scattered(void)
{
    pairs_by_step(1);
    return pairs_by_step(3571);
}

static void *pair_in_thread(void *cost)
{
    *(double *)cost = pair();
    for (int round = 0; round < 4; round++) {
        double next = pair();
        *(double *)cost = next < *(double *)cost ? next : *(double *)cost;
    }
    return NULL;
}

static double many_threads(void)
{
    pthread_t threads[THREADS];
    double costs[THREADS], sum = 0;
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, pair_in_thread, &costs[i]) != 0)
            abort();
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        sum += costs[i];
    }
    return sum / THREADS;
}

static double two_clocks(void)
{
    struct timespec now;
    double before = spent();
    for (int i = 0; i < 2 * PASSES; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (spent() - before) / PASSES;
}

#ifdef __x86_64__
static double two_stamps(void)
{
    double before = spent();
    for (int i = 0; i < 2 * PASSES; i++)
        __asm__ volatile("rdtsc" : : : "rax", "rdx");
    return (spent() - before) / PASSES;
}
#endif

static double two_reads_of(uint32_t type, uint64_t first, uint64_t second)
{
    uint64_t words[5];
    int leader = open_event(type, first, -1, true), member = open_event(type, second, leader, true);
    ioctl(leader, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
    ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
    double before = spent();
    for (int i = 0; i < 2 * PASSES; i++)
        if (read(leader, words, sizeof words) != sizeof words)
            abort();
    double cost = (spent() - before) / PASSES;
    close(member);
    close(leader);
    return cost;
}

static double two_software_reads(void)
{
    return two_reads_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS,
                        PERF_COUNT_SW_PAGE_FAULTS_MIN);
}

static double two_hardware_reads(void)
{
    return two_reads_of(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES);
}

static double resident_bytes(void)
{
    char line[256];
    double kilobytes = 0;
    FILE *in = fopen("/proc/self/smaps_rollup", "r");
    while (in && fgets(line, sizeof line, in))
        if (strncmp(line, "Rss:", 4) == 0)
            kilobytes = strtod(line + 4, NULL);
    if (!in || fclose(in) != 0)
        abort();
    return 1024 * kilobytes;
}

/* Must come before any other use of the tags. */
static double bytes_per_region(void)
{
    static double bytes;
    if (bytes == 0) {
        pair();
        double before = resident_bytes();
        pairs_by_step(1);
        bytes = (resident_bytes() - before) / PASSES;
    }
    return bytes;
}

static double measure(const char *name)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } cases[] = {{"pair", pair},
                 {"buffer", pair_from_buffer},
                 {"spaced", spaced_pair},
                 {"accompanied", accompanied_pair},
                 {"idle", idle_pair},
                 {"regions", regions_in_order},
                 {"scattered", regions_scattered},
                 {"threads", many_threads},
                 {"clocks", two_clocks},
#ifdef __x86_64__
                 {"stamps", two_stamps},
#endif
                 {"software-reads", two_software_reads},
                 {"hardware-reads", two_hardware_reads},
                 {"bytes", bytes_per_region}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(cases[i].name, name) == 0)
            return cases[i].run();
    abort();
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > MOST_CASES)
        return 1;
    for (int i = 0; i < PASSES; i++)
        snprintf(tags[i], sizeof tags[i], "region-no-%06d", i);
    if (strcmp(argv[1], "ns") != 0)
        instruction_counter = open_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, -1,
                                         strcmp(argv[1], "instructions") != 0);
#ifndef WITH_PAPI
    likwid_markerInit();
#endif
    double least[MOST_CASES];
    for (int round = 0; round < (instruction_counter < 0 ? 15 : 2); round++) {
        for (int i = 2; i < argc; i++) {
            double cost = measure(argv[i]);
            least[i] = round == 0 || cost < least[i] ? cost : least[i];
        }
    }
    for (int i = 2; i < argc; i++)
        printf("%s,%g\n", argv[i], least[i]);
    return 0;
}
