/* Two threads with known work and waits. With an argument, it is killed at its end. */
#include "truth.h"

#include <omp.h>
#include <signal.h>
#include <stdatomic.h>

static double work[2], ended[2];
static omp_lock_t lock;
static atomic_int stage;

UNTIMED void await_stage(int wanted)
{
    while (stage < wanted)
        nap(1);
}

/* At -O2 the fork is a tail call. */
__attribute__((noinline)) static void skewed(void)
{
#pragma omp parallel num_threads(2) /* skewed */
    {
        int me = omp_get_thread_num();
        work[me] = nap(me ? 40 : 200);
        ended[me] = now();
    }
}

__attribute__((noinline)) static void contended(void)
{
#pragma omp parallel num_threads(2)
    {
        int me = omp_get_thread_num();
        nap(me ? 0 : 100);
        double start = now();
#pragma omp barrier
        if (me) {
            tell("barrier", now() - start);
            await_stage(1);
            start = now();
        }
#pragma omp critical
        {
            if (me)
                tell("critical", now() - start);
            stage++;
            nap(me ? 0 : 150);
        }
        await_stage(me ? 3 : 2);
        if (me) {
            /* A try that fails is no wait. */
            if (omp_test_lock(&lock))
                omp_unset_lock(&lock);
            nap(60);
            start = now();
        }
        omp_set_lock(&lock); /* lock */
        if (me)
            tell("lock", now() - start);
        stage++;
        nap(me ? 0 : 250);
        omp_unset_lock(&lock);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    omp_init_lock(&lock);
    contended();
    double idle = nap(150), start = now();
    skewed();
    tell("region", now() - start);
    tell("work0", work[0]);
    tell("work1", work[1]);
    tell("closing", ended[0] > ended[1] ? ended[0] - ended[1] : 0);
    tell("idle", idle + nap(100));
    if (argc > 1 && fflush(stdout) == 0)
        raise(SIGKILL);
    return 0;
}
