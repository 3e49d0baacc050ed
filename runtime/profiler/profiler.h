/*
 * What libTAU offers to the wrapper libraries, samplers and tracers of profile/exec. It is exported
 * under the symbol version CORESCOPE_PRIVATE, and may change with any release.
 *
 * libTAU starts measuring when it is loaded, whether linked or preloaded, and writes the profile
 * when it is unloaded: before and after all that depends on it. Every call here is thread-safe,
 * leaves errno alone, takes a NULL region, and does nothing in a process that is not measured.
 */
#ifndef RUNTIME_PROFILER_PROFILER_H
#define RUNTIME_PROFILER_PROFILER_H

#include "result/result.h"
#include "runtime/core/private.h"
#include "trace/message.h"

/* ---- The process (process.c) ---- */

/* Starts measuring unless that has been tried, and says whether the process is measured. */
EXPORTED bool profiler_start(void);

/* The same answer without a start: other libraries' constructors may come before ours. */
EXPORTED bool profiler_is_measuring(void);

/* The node is the launcher's rank, or 0, until it is set. */
EXPORTED void profiler_set_node(int node);
EXPORTED int profiler_node(void);

struct profiler_extension {
    /* Sees every timed start and stop, if it is given before the start. */
    corescope_observer *observer;
    /* Called at exit, shielded, as soon as the timers have ended. It may be NULL. */
    void (*ended)(void);
    /* Called at exit, shielded, to add to the result before it is written. It may be NULL. */
    int (*finish)(struct result *result, struct result_rank *rank, struct error *err);
    struct profiler_extension *next; /* the profiler's own */
};

/* Code inside libTAU precedes the start by calling this from a PROFILER_EARLY function. */
EXPORTED void profiler_extend(struct profiler_extension *extension);
#define PROFILER_EARLY __attribute__((constructor(101)))

/* ---- Settings and notes (settings.c, shield.c) ---- */

/* A variable's value from tau.conf, or else from the environment; NULL if it is unset or empty. */
EXPORTED const char *profiler_setting(const char *name);
EXPORTED bool profiler_flag(const char *name, bool otherwise);
/* A value that is no number from 0 up gets a note. */
EXPORTED double profiler_number(const char *name, double otherwise);

/* Writes "TAU: text" on stderr, in one piece and without stdio's lock. */
EXPORTED void profiler_note(const char *format, ...) PRINTF_LIKE(1);

/*
 * The guard against re-entry. Whatever the calling thread does between these two calls, which
 * nest, is the profiler's own work; profiler_unshield() restores errno to what it is given.
 *
 *     int saved = profiler_shield();  ...  profiler_unshield(saved);
 */
EXPORTED int profiler_shield(void);
EXPORTED void profiler_unshield(int saved_errno);

/* Whether the thread is shielded or inside the runtime: a wrapper then only passes its call on. */
EXPORTED bool profiler_is_busy(void);

static inline bool profiler_wants_call(void)
{
    return profiler_is_measuring() && !profiler_is_busy();
}

/* ---- Timers (timers.c) and user events (events.c). None of these uses malloc(). ---- */

/* The one timer of this name. `group` is a mask of TAU.h, and `label` the group's name in files. */
EXPORTED struct region *profiler_timer(const char *name, unsigned long group, const char *label);

/* The one timer that is named `prefix` and then after the routine. Call it shielded. */
EXPORTED struct region *profiler_timer_at(const char *prefix, const void *routine);

/* These obey the select file, throttling and the switches of TAU.h. */
EXPORTED void profiler_enter(struct region *timer);
EXPORTED void profiler_leave(struct region *timer);

/* For a wrapper of a library's function: this timer also ends if longjmp() skips the caller. */
EXPORTED void profiler_enter_call(struct region *timer);

EXPORTED struct region *profiler_event(const char *name);

/* The one event "name <file=F, line=N>" for the instruction at `code`. Call it shielded. */
EXPORTED struct region *profiler_event_at(const char *name, const void *code);

/* `with_context` also feeds "name : a => b", after the open timers. */
EXPORTED void profiler_trigger(struct region *event, double value, bool with_context);

/* Whether TAU_TRACK_MESSAGE, TAU_COMM_MATRIX or a trace wants point-to-point messages. */
EXPORTED bool profiler_tracks_messages(void);

/* TAU's events for such a message, if it does. A negative rank is outside the world. */
EXPORTED void profiler_message_sent(int world_rank, double bytes);
EXPORTED void profiler_message_received(double bytes);

/* Only the library of tau_exec -memory defines this: what the program has allocated and not freed.
 */
EXPORTED size_t profiler_heap_bytes(void);

/* ---- MPI in a trace (trace/record/tracer.c). Without one, these do nothing. ---- */

EXPORTED void profiler_trace_world(int rank, int size);

/* `members` are world ranks. */
EXPORTED void profiler_trace_communicator(uint64_t identity, const int32_t *members, int count);

/* Ignores a message whose peer is negative. */
EXPORTED void profiler_trace_message(const struct profiler_message *message, bool sent);

#endif
