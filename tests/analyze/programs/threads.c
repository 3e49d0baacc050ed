/* Usage: threads CASE. Each case has one cause of lost time, or narrowly misses it. */
#include "work.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

ROUTINE void common(double seconds)
{
    work(seconds);
}

ROUTINE void extra(double seconds)
{
    work(seconds); /* EXTRA */
}

static void uneven(double more, int moves)
{
    for (int step = 0; step < 10; step++) {
#pragma omp parallel /* UNEVEN */
        {
            common(0.03);
            if (omp_get_thread_num() == (moves ? step % 2 : 1))
                extra(more);
        }
    }
}

static void serial(double seconds)
{
    extra(seconds);
#pragma omp parallel
    common(0.4);
}

static void locked(double inside, double outside)
{
#pragma omp parallel
    for (int step = 0; step < 100; step++) {
#pragma omp critical /* CRITICAL */
        extra(inside);
        common(outside);
    }
}

ROUTINE void regions(long steps)
{
    for (double end = omp_get_wtime() + 0.6; omp_get_wtime() < end;)
        for (int i = 0; i < 100; i++) {
#pragma omp parallel /* REGION */
            spin(steps);
        }
}

ROUTINE void update(long between)
{
    static long total;
#pragma omp parallel
    FOR_SECONDS(0.4)
    for (int i = 0; i < 10000; i++) {
#pragma omp atomic
        total += i;
        if (between)
            spin(between);
    }
}

static void *live_briefly(void *unused)
{
    common(0.001);
    return unused;
}

static void hand_over(void)
{
    pthread_t thread;
    for (int i = 0; i < 400; i++)
        if (pthread_create(&thread, NULL, live_briefly, NULL) == 0)
            pthread_join(thread, NULL);
}

static void wander(double stay)
{
    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    int cpu = 0;
    FOR_SECONDS(0.6)
    {
        do
            cpu = (cpu + 1) % CPU_SETSIZE;
        while (!CPU_ISSET(cpu, &allowed));
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
        common(stay);
    }
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int misses = argc > 2;
    if (strcmp(name, "uneven") == 0)
        uneven(misses ? 0.001 : 0.06, 0);
    else if (strcmp(name, "moving") == 0)
        uneven(0.06, 1);
    else if (strcmp(name, "serial") == 0)
        serial(misses ? 0.02 : 0.4);
    else if (strcmp(name, "locked") == 0)
        locked(misses ? 0.0001 : 0.004, misses ? 0.005 : 0);
    else if (strcmp(name, "regions") == 0)
        regions(misses ? 1000000 : 100);
    else if (strcmp(name, "update") == 0)
        update(misses ? 5000 : 0);
    else if (strcmp(name, "hand-over") == 0)
        hand_over();
    else if (strcmp(name, "wander") == 0)
        wander(misses ? 0.02 : 0.0003);
    else
        serial(0);
    return 0;
}
