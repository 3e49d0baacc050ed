/*
 * What libTAU offers to the wrapper libraries, samplers and tracers above it. It is exported
 * under the symbol version CORESCOPE_PRIVATE, and may change with any release.
 *
 * libTAU starts measuring when it is loaded, whether linked or preloaded, and writes the profile
 * when it is unloaded: before and after all that depends on it. Every call here is thread-safe,
 * leaves errno alone, takes a NULL region, and does nothing in a process that is not measured.
 */
#ifndef RUNTIME_PROFILER_PROFILER_H
#define RUNTIME_PROFILER_PROFILER_H

#include "runtime/core/private.h"
#include "runtime/profiler/message.h"

/* ---- The process (process.c) ---- */

/* Other libraries' constructors may come before ours, and then it is false. */
EXPORTED bool profiler_is_measuring(void);

/* Starts measuring, in a process that has put that off since it seemed to have no use for it. */
EXPORTED void profiler_start(void);

/* The node is the launcher's rank, or 0, until it is set. */
EXPORTED void profiler_set_node(int node);
EXPORTED int profiler_node(void);

/* After MPI_Init(): sets the node, and notes how many ranks the run has. */
EXPORTED void profiler_join_world(int rank, int size);

/*
 * `last_words` runs, unshielded, when the program exits in order: after all destructors, and before
 * the timers end. There is room for a few.
 */
EXPORTED void profiler_at_exit(void (*last_words)(void));

/* Whether likwid-analyze runs the program. */
EXPORTED bool profiler_is_analysed(void);

/* Tells it, if so, that what has happened until now is start-up. Only the first call counts. */
EXPORTED void profiler_end_start_up(void);

/* ---- Notes, and the guard against re-entry (shield.c) ---- */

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

/* Masks that TAU.h has too. */
#define GROUP_DEFAULT 0xffffffffUL
#define GROUP_MESSAGE 0x00000001UL
#define GROUP_IO 0x00000010UL
#define GROUP_NONE 0xfffffffcUL      /* stands for TAU_DISABLE, since 0 is a group not yet set */
#define GROUP_DIRECT_IO 0xfffffffdUL /* not in TAU.h; as the default, but never throttled */
#define GROUP_OPENMP 0xfffffffeUL    /* not in TAU.h; as the default, but not a message */

/* The one timer of this name. `group` is a mask of TAU.h, and `label` the group's name in files. */
EXPORTED struct region *profiler_timer(const char *name, unsigned long group, const char *label);

/* The one timer that is named `prefix` and then after the routine. Call it shielded. */
EXPORTED struct region *profiler_timer_at(const char *prefix, const void *routine);

/* The one timer for the calls of `timer` at `code`, which came from corescope_function(). */
EXPORTED struct region *profiler_call_site(const struct region *timer, const struct region *code);

/* Whether TAU_CALLSITE wants those to be timed in place of `timer`. Call it shielded. */
EXPORTED bool profiler_splits_by_site(const struct region *timer);

/* These obey the select file, throttling and the switches of TAU.h. */
EXPORTED void profiler_enter(struct region *timer);
EXPORTED void profiler_leave(struct region *timer);

EXPORTED bool profiler_is_throttled(const struct region *timer);

/* For a wrapper of a library's function: this timer also ends if longjmp() skips the caller. */
EXPORTED void profiler_enter_call(struct region *timer);

EXPORTED struct region *profiler_event(const char *name);

/* `with_context` also feeds "name : a => b", after the open timers. */
EXPORTED void profiler_trigger(struct region *event, double value, bool with_context);

/* The same for an event of MPI's, which has a context only if TAU_EVENT_PATHS asks for that. */
EXPORTED void profiler_trigger_for_mpi(struct region *event, double value);

/* Whether TAU_TRACK_MESSAGE, TAU_COMM_MATRIX or a trace wants point-to-point messages. */
EXPORTED bool profiler_tracks_messages(void);

/* NULL unless the process is traced. */
EXPORTED const struct message_listener *profiler_message_listener(void);

/* Whether TAU_COLLECTIVE_SYNC wants a timed barrier before each collective call. */
EXPORTED bool profiler_synchronises(void);

/* Inside the timer of a call that sends: with TAU_PROFILE_PARAM, its size is a parameter. */
EXPORTED void profiler_message_leaves(uint64_t bytes);

/* TAU's events for such a message, if it does. A negative rank is outside the world. */
EXPORTED void profiler_message_sent(int world_rank, double bytes);
EXPORTED void profiler_message_received(double bytes);

#endif
