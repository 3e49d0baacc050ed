/* What the profiler is to do. libTAU fills it in from TAU's variables. */
#ifndef RUNTIME_PROFILER_SETTINGS_H
#define RUNTIME_PROFILER_SETTINGS_H

#include "launch/rank.h"
#include "runtime/core/private.h"
#include "runtime/profiler/message.h"

enum verdict {
    VERDICT_EXCLUDED,
    VERDICT_ADMITTED,
    VERDICT_NAMED, /* by an include list */
};

enum gauge { GAUGE_HEAP, GAUGE_FOOTPRINT, GAUGE_HEADROOM, GAUGE_LOAD, GAUGE_POWER, GAUGE_COUNT };

enum { PROFILER_MOST_OBSERVERS = 3, PROFILER_MOST_LISTENERS = 2 };

/*
 * Called, shielded and aside, after a checkpoint and before the record is read. `ending` is how the
 * process is about to end, if at all. If `is_final`, the timers have ended. It must not allocate.
 */
typedef void profiler_listener(enum live_ending ending, bool is_final);

struct profiler_settings {
    const char *directory;     /* for the record and the profile; absolute */
    const char *const *events; /* names, ending with NULL */
    struct rank rank;
    const char *family;  /* for roster_join() */
    bool writes_profile; /* else the process is no part of the folder's runs */
    bool writes_at_exec;
    int analyst;   /* see launch/analyst.h; 0 without one */
    bool launched; /* under --functions: the launcher reads and removes the record */

    /* A region is no longer timed from this call on, if its calls are briefer than that. */
    uint64_t throttled_call;
    double throttle_seconds; /* 0 for no throttling */

    bool keeps_mpi_contexts; /* MPI's user events have a context */
    bool keeps_contexts; /* user events that have a context are also counted for each call path */
    bool tracks_messages, by_peer, synchronises_collectives, splits_by_site;
    bool has_phases, splits_by_size;
    bool tracks_crashes;
    unsigned periodic_gauges; /* a bit for each */
    double gauge_seconds;

    /* What the program has allocated and not freed; NULL unless tau_exec -memory counts that. */
    size_t (*heap_bytes)(void);
    /* Whether a new region is timed. */
    enum verdict (*judge)(const struct region *region);
    /* What a timer or function is called, to be freed; NULL if memory is short. */
    char *(*name_of)(const struct region *region);
    /* They see every timed start and stop. The list ends with NULL. */
    corescope_observer *observers[PROFILER_MOST_OBSERVERS + 1];
    /* Gets each user event's value while the thread is held. It may be NULL. */
    void (*on_value)(struct thread *thread, struct region *event, double value);
    const struct message_listener *message_listener;           /* may be NULL */
    profiler_listener *listeners[PROFILER_MOST_LISTENERS + 1]; /* the list ends with NULL */
};

/* Hooks have no other way to them. They are zero until profiler_begin(), and then stay. */
extern struct profiler_settings profiler_settings __attribute__((visibility("hidden")));

#endif
