/* Sets the markers up from inside, again and again, as LIKWID.jl does. The argument is the case. */
#include "expect.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAULTS "./FAULTS.txt"
#define TWO_EVENTS "TASK_CLOCK:SW0,PAGE_FAULTS:SW1"

enum { THREADS = 3 };

/* The helpers live on between the rounds, as those of OpenMP do. */
static pthread_barrier_t barrier;
static size_t pages;
static atomic_bool is_done;

static void pass(const char *tag, size_t count)
{
    EXPECT(likwid_markerStartRegion(tag) == 0);
    touch_pages(count);
    EXPECT(likwid_markerStopRegion(tag) == 0);
}

static void *help(void *unused)
{
    for (pthread_barrier_wait(&barrier); !is_done; pthread_barrier_wait(&barrier)) {
        pass("work", pages);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static void work(size_t count)
{
    pages = count;
    pthread_barrier_wait(&barrier);
    pass("work", count);
    pthread_barrier_wait(&barrier);
}

static void begin(const char *groups, const char *file)
{
    char cpu[16];
    snprintf(cpu, sizeof cpu, "%d", likwid_getProcessorId());
    setenv("LIKWID_EVENTS", groups, 1);
    setenv("LIKWID_THREADS", cpu, 1);
    setenv("LIKWID_FILEPATH", file, 1);
    likwid_markerInit();
}

static void measure(const char *groups, const char *file, size_t count)
{
    begin(groups, file);
    work(count);
    likwid_markerClose();
}

/* The file has one region, of the first group, whose last event is the page faults. */
static void check(const char *file, int events, int calls, double faults)
{
    EXPECT(perfmon_readMarkerFile(file) == 1 && perfmon_getGroupOfRegion(0) == 0);
    EXPECT(perfmon_getThreadsOfRegion(0) == THREADS && perfmon_getEventsOfRegion(0) == events);
    for (int thread = 0; thread < THREADS; thread++) {
        EXPECT(perfmon_getCountOfRegion(0, thread) == calls);
        EXPECT(about(perfmon_getResultOfRegionThread(0, events - 1, thread), faults));
    }
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *listing = opendir("/proc/self/fd");
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

static void afresh(void)
{
    begin(FAULTS "|TASK_CLOCK:SW0", "result.txt");
    EXPECT(perfmon_init(0, NULL) == 0 && perfmon_getNumberOfGroups() == 2);
    work(500);
    likwid_markerNextGroup();
    likwid_markerClose();
    check("result.txt", 1, 1, 500);
    perfmon_finalize();

    measure(TWO_EVENTS, "result.txt", 900);
    check("result.txt", 2, 1, 900);
    EXPECT(perfmon_getNumberOfGroups() == 1 && perfmon_getNumberOfEvents(0) == 2);

    /* Each of these is enough: other groups, a reading, a removal, another file. */
    measure(FAULTS, "result.txt", 300);
    check("result.txt", 1, 1, 300);
    EXPECT(about(perfmon_getMetricOfRegionThread(0, 0, 0) / 2, 300));
    int descriptors = count_descriptors();
    measure(FAULTS, "result.txt", 600);
    EXPECT(remove("result.txt") == 0);
    measure(FAULTS, "result.txt", 1000);
    measure(FAULTS, "other.txt", 400);
    check("result.txt", 1, 1, 1000);
    measure(TWO_EVENTS, "result.txt", 700);
    measure(FAULTS, "result.txt", 250);
    check("other.txt", 1, 1, 400);
    check("result.txt", 1, 1, 250);
    EXPECT(count_descriptors() == descriptors);

    int cpu = likwid_getProcessorId();
    perfmon_finalize();
    EXPECT(perfmon_init(1, &cpu) == 0 && perfmon_getNumberOfGroups() == 0);
    EXPECT(perfmon_addEventSet("TIME") == 0);
}

static void unread(void)
{
    measure(FAULTS, "result.txt", 500);
    perfmon_finalize();
    measure(FAULTS, "result.txt", 300);
    check("result.txt", 1, 2, 800);
}

/* The launcher's variables stay. */
static void launched(void)
{
    for (int round = 1; round <= 2; round++) {
        likwid_markerInit();
        work(500);
        likwid_markerClose();
        check(getenv("LIKWID_FILEPATH"), 1, round, 500 * round);
    }
}

static void refused(void)
{
    measure(FAULTS, "result.txt", 500);
    begin("NO_SUCH_GROUP", "result.txt");
    EXPECT(likwid_markerStartRegion("work") < 0);
    likwid_markerClose();
    EXPECT(perfmon_readMarkerFile("result.txt") < 0);
    measure(TWO_EVENTS, "result.txt", 300);
    check("result.txt", 2, 1, 300);
}

static void forked(void)
{
    int status;
    measure(FAULTS, "result.txt", 500);
    begin(TWO_EVENTS, "result.txt");
    likwid_markerStartRegion("open");
    likwid_markerClose();
    if (fork() == 0) {
        begin(FAULTS, "child.txt");
        pass("work", 700);
        likwid_markerClose();
        EXPECT(perfmon_readMarkerFile("child.txt") == 1);
        _exit(!about(perfmon_getResultOfRegionThread(0, 0, 0), 700));
    }
    EXPECT(wait(&status) > 0 && status == 0);
    measure(FAULTS, "result.txt", 300);
    check("result.txt", 1, 1, 300);
}

/* The made-up socket draws 100 W. The helpers hold on to the earlier round's counters at first. */
static void socket_wide(void)
{
    int descriptors = 0;
    for (int round = 0; round < 4; round++) {
        begin("PWR_PKG_ENERGY:PWR0", "result.txt");
        work(1);
        EXPECT(round < 2 || count_descriptors() == descriptors);
        descriptors = count_descriptors();
        likwid_markerStartRegion("sleep");
        usleep(50000);
        likwid_markerStopRegion("sleep");
        likwid_markerClose();
        EXPECT(perfmon_readMarkerFile("result.txt") == 2);
        int region = strcmp(perfmon_getTagOfRegion(1), "sleep") == 0;
        EXPECT(perfmon_getResultOfRegionThread(region, 0, 0) > 0.04 * 100);
        EXPECT(perfmon_getCountOfRegion(region, 0) == 1);
    }
}

/* New tags add to the record, and a query looks at the group. */
static void *disturb(void *unused)
{
    for (unsigned i = 0; !is_done; i++) {
        char tag[16];
        double events[2];
        snprintf(tag, sizeof tag, "%u", i % 50);
        likwid_markerStartRegion(tag);
        likwid_markerStopRegion(tag);
        likwid_markerGetRegion(tag, &(int){2}, events, NULL, NULL);
    }
    return unused;
}

static void busy(void)
{
    pthread_t thread;
    begin(FAULTS, "result.txt");
    EXPECT(pthread_create(&thread, NULL, disturb, NULL) == 0);
    for (int round = 0; round < 6; round++) {
        work(10);
        likwid_markerClose();
        int regions = perfmon_readMarkerFile("result.txt");
        EXPECT(regions > 0);
        for (int i = 0; i < regions; i++) {
            bool is_work = strcmp(perfmon_getTagOfRegion(i), "work") == 0;
            EXPECT(perfmon_getThreadsOfRegion(i) == (is_work ? THREADS : 1));
            EXPECT(!is_work || perfmon_getCountOfRegion(i, 0) == 1);
        }
        likwid_markerInit();
    }
    is_done = true;
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"afresh", afresh},     {"unread", unread}, {"launched", launched},
                 {"refused", refused},   {"forked", forked}, {"busy", busy},
                 {"socket", socket_wide}};
    size_t chosen = 0;
    while (strcmp(cases[chosen].name, argv[argc - 1]) != 0)
        EXPECT(++chosen < sizeof cases / sizeof *cases);

    pthread_t helpers[THREADS - 1];
    EXPECT(likwid_pinThread(likwid_getProcessorId()));
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS - 1; i++)
        EXPECT(pthread_create(&helpers[i], NULL, help, NULL) == 0);
    cases[chosen].run();
    perfmon_finalize();
    is_done = true;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < THREADS - 1; i++)
        pthread_join(helpers[i], NULL);
    return 0;
}
