#include "runtime/core/lock.h"

#include "base/clock.h"
#include "runtime/core/quiet.h"

#include <pthread.h>

/* A waiting thread takes its signals between two tries. */
enum { TRY_NANOSECONDS = 20000000, IMPATIENT_TRIES = 100 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct quiet holders_quiet;
static __thread struct {
    volatile bool inside, impatient;
} self __attribute__((tls_model("initial-exec")));

static bool try_for_a_while(void)
{
    if (pthread_mutex_trylock(&mutex) == 0)
        return true;
    uint64_t end = clock_nanoseconds(CLOCK_REALTIME) + TRY_NANOSECONDS;
    struct timespec deadline = {(time_t)(end / NANOSECONDS_PER_SECOND),
                                (long)(end % NANOSECONDS_PER_SECOND)};
    return pthread_mutex_timedlock(&mutex, &deadline) == 0;
}

bool lock_take(void)
{
    for (int tries = 0; !self.inside && (!self.impatient || tries++ < IMPATIENT_TRIES);) {
        struct quiet quiet;
        quiet_begin(&quiet);
        if (try_for_a_while()) {
            self.inside = true;
            holders_quiet = quiet;
            return true;
        }
        quiet_end(&quiet);
    }
    return false;
}

void lock_release(void)
{
    struct quiet quiet = holders_quiet;
    pthread_mutex_unlock(&mutex);
    self.inside = false;
    quiet_end(&quiet);
}

void lock_set_impatient(bool impatient)
{
    self.impatient = impatient;
}

void lock_renew(void)
{
    if (!self.inside)
        mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
