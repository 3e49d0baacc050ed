#include "runtime/profiler/turn.h"

#include "runtime/profiler/profiler.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int saved_errno;
static __thread bool has_turn __attribute__((tls_model("initial-exec")));

static void renew(void)
{
    pthread_mutex_init(&lock, NULL);
}

static void watch_forks(void)
{
    corescope_on_fork(renew);
}

bool turn_take(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (has_turn)
        return false;
    int saved = profiler_shield();
    has_turn = true;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    saved_errno = saved;
    return true;
}

void turn_end(void)
{
    int saved = saved_errno;
    pthread_mutex_unlock(&lock);
    has_turn = false;
    profiler_unshield(saved);
}
