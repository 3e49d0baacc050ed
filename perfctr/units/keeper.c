#include "perfctr/units/keeper.h"

#include "base/clock.h"
#include "perfctr/counters/powercap.h"
#include "perfctr/units/exchange.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A unit's name may be taken but unanswered, while its holder is starting or ending. Try again. */
enum { MOST_ATTEMPTS = 1000, PAUSE_MICROSECONDS = 1000 };

struct kept_unit {
    struct unit *unit;
    int listener; /* or -1 */
    struct kept_unit *next;
};

struct unit_keeper {
    uint64_t job;
    struct kept_unit *_Atomic units;
    /* Only with a job: a program that uses the library may close our descriptors. */
    int epoll, stop;
    pid_t running_in; /* the process that has the thread, or 0 */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool stopping;
};

struct unit_keeper *unit_keeper_new(uint64_t job)
{
    struct unit_keeper *keeper = calloc(1, sizeof *keeper);
    if (keeper)
        *keeper =
            (struct unit_keeper){job, .epoll = -1, .stop = -1, .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .wake = PTHREAD_COND_INITIALIZER};
    return keeper;
}

/* These two wait for at most the time between polls, and return whether the thread is to go on. */
static bool serve(struct unit_keeper *keeper)
{
    struct epoll_event event;
    if (epoll_wait(keeper->epoll, &event, 1, (int)(1000 * POWERCAP_POLL_SECONDS)) != 1)
        return true;
    const struct kept_unit *kept = event.data.ptr;
    if (kept)
        exchange_serve(kept->unit, kept->listener);
    return kept;
}

static bool rest(struct unit_keeper *keeper)
{
    uint64_t due = clock_nanoseconds(CLOCK_REALTIME) +
                   (uint64_t)(POWERCAP_POLL_SECONDS * NANOSECONDS_PER_SECOND);
    struct timespec deadline = {(time_t)(due / NANOSECONDS_PER_SECOND),
                                (long)(due % NANOSECONDS_PER_SECOND)};
    pthread_mutex_lock(&keeper->lock);
    if (!keeper->stopping)
        pthread_cond_timedwait(&keeper->wake, &keeper->lock, &deadline);
    bool goes_on = !keeper->stopping;
    pthread_mutex_unlock(&keeper->lock);
    return goes_on;
}

static void *keep(void *context)
{
    struct unit_keeper *keeper = context;
    while (keeper->job ? serve(keeper) : rest(keeper))
        for (const struct kept_unit *kept = keeper->units; kept; kept = kept->next)
            unit_poll_powercap(kept->unit);
    return NULL;
}

static int watch(const struct unit_keeper *keeper, int fd, struct kept_unit *kept)
{
    struct epoll_event event = {EPOLLIN, {.ptr = kept}};
    return fd < 0 || epoll_ctl(keeper->epoll, EPOLL_CTL_ADD, fd, &event) < 0 ? errno : 0;
}

static int start_thread(struct unit_keeper *keeper)
{
    int failure = 0;
    if (keeper->running_in)
        return 0;
    if (keeper->job && keeper->epoll < 0) {
        keeper->epoll = epoll_create1(EPOLL_CLOEXEC);
        failure =
            keeper->epoll < 0 ? errno : watch(keeper, keeper->stop = eventfd(0, EFD_CLOEXEC), NULL);
    }
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    if (!failure && !(failure = pthread_create(&keeper->thread, NULL, keep, keeper)))
        keeper->running_in = getpid();
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return failure;
}

static void release(struct kept_unit *kept)
{
    unit_free(kept->unit);
    if (kept->listener >= 0)
        close(kept->listener);
    *kept = (struct kept_unit){.listener = -1};
}

static int open_or_fetch(struct kept_unit *kept, uint64_t job, uint32_t capacity)
{
    int failure = job ? exchange_listen(kept->unit, job, &kept->listener) : 0;
    if (failure == EADDRINUSE)
        return exchange_fetch(kept->unit, job, &kept->listener);
    return failure ? failure : unit_open(kept->unit, capacity, job != 0);
}

int unit_keeper_open(struct unit_keeper *keeper, const struct counter_plan *plan, uint32_t number,
                     uint32_t capacity, struct unit **unit)
{
    struct kept_unit *kept = malloc(sizeof *kept);
    int failure = ENOMEM;
    for (int attempt = 1; kept && attempt <= MOST_ATTEMPTS; attempt++) {
        *kept = (struct kept_unit){unit_new(plan, number), -1, keeper->units};
        failure = kept->unit ? open_or_fetch(kept, keeper->job, capacity) : ENOMEM;
        if (!failure && (keeper->job || unit_has_powercap(kept->unit)))
            failure = start_thread(keeper);
        if (!failure && keeper->job)
            failure = watch(keeper, kept->listener, kept);
        if (!failure) {
            keeper->units = kept;
            *unit = kept->unit;
            return 0;
        }
        release(kept);
        if (failure != ECONNREFUSED && failure != ECONNRESET)
            break;
        usleep(PAUSE_MICROSECONDS);
    }
    free(kept);
    return failure;
}

static void stop_thread(struct unit_keeper *keeper)
{
    pthread_mutex_lock(&keeper->lock);
    keeper->stopping = true;
    pthread_cond_signal(&keeper->wake);
    pthread_mutex_unlock(&keeper->lock);
    if (keeper->job)
        eventfd_write(keeper->stop, 1);
    pthread_join(keeper->thread, NULL);
}

void unit_keeper_free(struct unit_keeper *keeper)
{
    if (!keeper)
        return;
    if (keeper->running_in == getpid()) /* A forked child does not have the thread. */
        stop_thread(keeper);
    for (struct kept_unit *kept = keeper->units, *next; kept; kept = next) {
        next = kept->next;
        release(kept);
        free(kept);
    }
    if (keeper->epoll >= 0)
        close(keeper->epoll);
    if (keeper->stop >= 0)
        close(keeper->stop);
    free(keeper);
}
