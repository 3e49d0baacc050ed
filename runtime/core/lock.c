#include "runtime/core/lock.h"

#include <errno.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int saved_errno, saved_cancel_state;
static __thread volatile bool inside __attribute__((tls_model("initial-exec")));

bool lock_take(void)
{
    if (inside)
        return false;
    inside = true;
    pthread_mutex_lock(&mutex);
    saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_cancel_state);
    return true;
}

void lock_release(void)
{
    pthread_setcancelstate(saved_cancel_state, NULL);
    errno = saved_errno;
    pthread_mutex_unlock(&mutex);
    inside = false;
}
