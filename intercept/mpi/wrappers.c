/* The wrappers of calls.table. This folder is compiled once for each family of MPI libraries. */
#include "intercept/mpi/actions.h"
#include "intercept/mpi/waits.h"
#include "intercept/mpi/word.h"
#include "runtime/profiler/quick.h"

#include <errno.h>

/* What MPI calls by itself is part of the outer call. */
static __thread bool inside __attribute__((tls_model("initial-exec")));

/* A thread that is shielded is also held, so the usual case needs no call. */
static inline bool wants_call(void)
{
    return LIKELY(telling_waits && corescope_thread && *thread_gate(corescope_thread)) ||
           profiler_wants_call();
}

ALWAYS_INLINE void begin(struct call *call, struct timed_call *site, struct caller caller)
{
    inside = true;
    struct region *timer = site->timer;
    if (!LIKELY(timer))
        site->timer = timer = profiler_timer(site->name, GROUP_MESSAGE, "MPI");
    call->site = site;
    call->where = site_of(timer, caller);
    call->timer = call->where ? call->where->timer : timer;
    call->hushed = call->starts_mpi = call->only_sends = false;
    call->moves_messages = call->has_posted = call->has_succeeded = false;
    call->awaited.type = AWAITS_NOTHING;
    call->send.peer = NO_PEER;
    call->watched = NULL;
    waits_enter(call, quick_enter_mpi(call->timer));
}

/* It also runs if an error handler throws an exception. */
ALWAYS_INLINE void end(struct call *call)
{
    if (call->hushed)
        profiler_unshield(errno);
    waits_leave(call, quick_leave_mpi(call->timer, call->is_timed ? call->entered : 0));
    if (!call->has_succeeded && call->moves_messages)
        lose_count();
    if (call->watched)
        end_watch(call);
    inside = false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define DECLARED(name, parameters)                                                                 \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), int parameters),                 \
                   "the table disagrees with mpi.h about " #name);

#define WRAPPER(name, timer_name, nonblocking, real_parameters, parameters, arguments, before,     \
                after)                                                                             \
    EXPORTED int profiler_##name parameters;                                                       \
    int profiler_##name parameters                                                                 \
    {                                                                                              \
        static struct timed_call site = {timer_name, nonblocking};                                 \
        int(*real) real_parameters = entrance->real;                                               \
        if (inside || !wants_call())                                                               \
            return real arguments;                                                                 \
        __attribute__((cleanup(end))) struct call frame;                                           \
        struct call *call = &frame;                                                                \
        begin(call, &site, entrance->caller);                                                      \
        before;                                                                                    \
        int error = real arguments;                                                                \
        call->has_succeeded = error == MPI_SUCCESS;                                                \
        if (call->has_succeeded)                                                                   \
            after;                                                                                 \
        return error;                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#include "intercept/mpi/wrappers.inc"
