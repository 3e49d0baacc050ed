#include "perfctr/counters/failure.h"

#include "base/sysfs.h"
#include "perfctr/counters/group.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void word_permission(char text[static COUNTER_FAILURE_SIZE], enum counter_access access)
{
    static const char *const wanted[] = {
        [COUNTER_ACCESS_CPUS] = "counting on whole CPUs, cores or sockets",
        [COUNTER_ACCESS_KERNEL] = "counting in the kernel",
        [COUNTER_ACCESS_USER] = "counting",
    };
    long long level;
    bool known = sysfs_read_integer(&level, "/proc/sys/kernel/perf_event_paranoid") == 0;
    /* If the call itself works, some bit of the event asks for more than its kind usually does. */
    if (known && level <= access && counter_probe(&COUNTER_DUMMY, &COUNTER_THIS_THREAD) == 0)
        access = COUNTER_ACCESS_CPUS;
    if (known && level > access)
        snprintf(text, COUNTER_FAILURE_SIZE,
                 "%s is not permitted, as kernel.perf_event_paranoid is %lld; an administrator can "
                 "allow it with: sudo sysctl -w kernel.perf_event_paranoid=%d",
                 wanted[access], level, (int)access);
    else
        snprintf(text, COUNTER_FAILURE_SIZE,
                 "a seccomp profile or security module blocks perf_event_open(); in a container, "
                 "start it with --cap-add=PERFMON");
}

static const char *plain_cause(int failure)
{
    switch (failure) {
    case ENOENT:
    case ENODEV:
    case ENXIO:
    case EOPNOTSUPP:
        return "the kernel has no such counter on this machine (see likwid-perfctr --doctor)";
    case EINVAL:
        return "the kernel refuses this encoding on this CPU (see likwid-perfctr --explain)";
    case ENOSYS:
        return "this kernel or sandbox has no perf_event interface (CONFIG_PERF_EVENTS)";
    case EBUSY:
        return "another program has the counters to itself; try again when it has ended";
    case EMFILE:
        return "too many open files; raise the limit with ulimit -n";
    default:
        return NULL;
    }
}

void counter_failure_text(char text[static COUNTER_FAILURE_SIZE], int failure,
                          enum counter_access access)
{
    const char *cause = plain_cause(failure);
    if (failure == EACCES || failure == EPERM)
        word_permission(text, access);
    else if (cause)
        snprintf(text, COUNTER_FAILURE_SIZE, "%s", cause);
    else
        snprintf(text, COUNTER_FAILURE_SIZE, "perf_event failed: %s", strerror(failure));
}
