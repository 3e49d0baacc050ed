/* Exports the calls that need hwloc or libpfm4, which are loaded only when one is made. */
#pragma GCC visibility push(default)
#include "markerapi/likwid.h"
#pragma GCC visibility pop

#include "markerapi/library/interface.h"
#include "markerapi/library/session.h"
#include "runtime/core/process.h"
#include "runtime/plugin/load.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct library_calls *calls;

static void acquire(void)
{
    pthread_mutex_lock(&lock);
}

static void release(void)
{
    pthread_mutex_unlock(&lock);
}

static void load(void)
{
    static const struct library_markers markers = {
        process_active_group, process_marker_totals, process_round, process_note_reading,
        session_closing,      session_groups,        session_cpus};
    struct error err;
    pthread_atfork(acquire, release, release);
    __typeof__(corescope_library) *attach = plugin_load("library.so", "corescope_library", &err);
    if (attach)
        calls = attach(&markers);
    else
        fprintf(stderr, "liblikwid: %s\n", err.message);
}

/* Returns the caller's errno, for leave(). */
static int enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    pthread_once(&once, load);
    acquire();
    return saved;
}

static void leave(int saved)
{
    release();
    errno = saved;
}

#define FUNCTION(type, name, parameters, arguments, failure)                                       \
    type name parameters                                                                           \
    {                                                                                              \
        int saved = enter();                                                                       \
        type result = calls ? calls->name arguments : (failure);                                   \
        leave(saved);                                                                              \
        return result;                                                                             \
    }
#define ACTION(name, parameters, arguments)                                                        \
    void name parameters                                                                           \
    {                                                                                              \
        int saved = enter();                                                                       \
        if (calls)                                                                                 \
            calls->name arguments;                                                                 \
        leave(saved);                                                                              \
    }
#include "markerapi/library/calls.def"
