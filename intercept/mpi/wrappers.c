/* The wrappers of calls.table. This folder is compiled once for each family of MPI libraries. */
#include "intercept/mpi/actions.h"
#include "intercept/mpi/word.h"

#include <errno.h>

/* What MPI calls by itself is part of the outer call. */
static __thread bool inside __attribute__((tls_model("initial-exec")));

static inline void begin(struct call *call, struct timed_call *site)
{
    inside = true;
    if (!site->timer)
        site->timer = profiler_timer(site->name, GROUP_MESSAGE, "MPI");
    call->site = site;
    call->hushed = false;
    call->watched = NULL;
    profiler_enter_call(site->timer);
}

/* It also runs if an error handler throws an exception. */
static inline void end(struct call *call)
{
    if (call->hushed)
        profiler_unshield(errno);
    if (call->watched)
        end_watch(call);
    profiler_leave(call->site->timer);
    inside = false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define DECLARED(name, parameters)                                                                 \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), int parameters),                 \
                   "the table disagrees with mpi.h about " #name);

#define WRAPPER(name, timer_name, nonblocking, parameters, arguments, before, after)               \
    EXPORTED int profiler_##name parameters;                                                       \
    int profiler_##name parameters                                                                 \
    {                                                                                              \
        static struct timed_call site = {timer_name, nonblocking};                                 \
        if (inside || !profiler_wants_call())                                                      \
            return real arguments;                                                                 \
        __attribute__((cleanup(end))) struct call frame;                                           \
        struct call *call = &frame;                                                                \
        begin(call, &site);                                                                        \
        before;                                                                                    \
        int error = real arguments;                                                                \
        if (error == MPI_SUCCESS)                                                                  \
            after;                                                                                 \
        return error;                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#include "intercept/mpi/wrappers.inc"
