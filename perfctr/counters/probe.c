#include "perfctr/counters/probe.h"

#include "perfctr/counters/powercap.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct counter_target trial_target(const struct event_encoding *encoding,
                                          enum event_scope scope)
{
    if (scope == EVENT_THREAD)
        return COUNTER_THIS_THREAD;
    int cpu = 0;
    while (cpu < ENCODING_MAX_CPUS && !encoding_has_cpu(encoding, cpu))
        cpu++;
    return (struct counter_target){.pid = -1, .cpu = cpu};
}

/* Moves this thread to the PMU's kind of core, if it may be on another. Returns whether it did. */
static bool visit_cores_of(const struct event_encoding *pmu, cpu_mask former)
{
    cpu_mask both, served;
    memcpy(served, pmu->cpus, sizeof served);
    if (sched_getaffinity(0, sizeof(cpu_mask), former) < 0)
        return false;
    CPU_AND_S(sizeof both, both, former, served);
    return !CPU_EQUAL_S(sizeof both, both, former) &&
           (sched_setaffinity(0, sizeof both, both) == 0 ||
            sched_setaffinity(0, sizeof served, served) == 0);
}

/*
 * The kernel accepts any group that fits an empty PMU, but the NMI watchdog or another pinned event
 * may hold a counter for good. A pinned group that gets no room fails at once.
 */
static bool gets_room(const struct counter_group *group, const struct event_encoding *pmu)
{
    uint64_t block[COUNTER_BLOCK_MAX];
    cpu_mask former;
    bool moved = visit_cores_of(pmu, former);
    bool starved =
        counter_group_enable(group, true) == 0 && counter_group_read(group, block) == ENODATA;
    if (moved)
        sched_setaffinity(0, sizeof former, former);
    return !starved;
}

/* A shared PMU is not run: what other ranks count on it now must not change the answer. */
int counter_try_together(const struct event_encoding *encodings, size_t count,
                         enum event_scope scope)
{
    if (encodings->capacity && count > encodings->capacity)
        return EBUSY;
    struct counter_target target = trial_target(encodings, scope);
    struct counter_group group;
    target.pinned = scope == EVENT_THREAD && encodings->type != PERF_TYPE_SOFTWARE;
    int failure = counter_group_open(&group, encodings, count, &target);
    if (!failure && target.pinned && !gets_room(&group, encodings))
        failure = EBUSY;
    counter_group_close(&group);
    return failure;
}

static int try_encoding(const struct event_encoding *encoding, enum event_scope scope)
{
    /* The kernel refuses these outside the group of their slots, so packing has to try them. */
    if (encoding->flags & ENCODING_TOPDOWN)
        return 0;
    struct counter_target target = trial_target(encoding, scope);
    return counter_probe(encoding, &target);
}

/* 0, ENOENT if no zone has that domain, or why the first one that has it cannot be read. */
static int try_powercap(const char *domain)
{
    struct powercap_zone *zones;
    size_t count;
    struct error err;
    if (powercap_list(&zones, &count, &err) < 0)
        return ENOMEM;
    size_t i = 0;
    while (i < count && strcmp(zones[i].domain, domain) != 0)
        i++;
    uint64_t microjoules;
    int failure = i < count ? powercap_read(zones[i].name, &microjoules) : ENOENT;
    free(zones);
    return failure;
}

struct counter_choice counter_choose(const struct event *event, bool whole_cpu)
{
    struct counter_choice choice = {COUNTER_PERF, event->encodings, event->encoding_count};
    if (event->status == EVENT_OK) {
        /* A hybrid processor's event may work on one kind of core and be refused on the other. */
        int failure = try_encoding(event->encodings, event->scope);
        if (failure && event->encoding_count > 1 && event->scope == EVENT_THREAD)
            failure = try_encoding(&event->encodings[event->encoding_count - 1], event->scope);
        if (!failure)
            return choice;
        counter_failure_text(
            choice.reason, failure,
            counter_access_of(event->encodings, whole_cpu || event->scope != EVENT_THREAD));
    } else {
        snprintf(choice.reason, sizeof choice.reason, "%s", event->reason);
    }

    if (event->has_alternative) {
        int failure = try_encoding(&event->alternative, event->scope);
        if (!failure)
            return (struct counter_choice){COUNTER_PERF, &event->alternative, 1};
        /* The alternative asks for less, so its cure is the milder one. */
        counter_failure_text(choice.reason, failure,
                             counter_access_of(&event->alternative, whole_cpu));
    }

    int failure = *event->powercap ? try_powercap(event->powercap) : ENOENT;
    if (failure == EACCES && event->status != EVENT_OK)
        snprintf(choice.reason, sizeof choice.reason,
                 "the kernel has no power PMU, and only root may read powercap; an administrator "
                 "can allow it with: sudo chmod a+r " POWERCAP_FOLDER "/*/energy_uj");
    choice.source = failure ? COUNTER_NO_SOURCE : COUNTER_POWERCAP;
    return choice;
}

bool counter_probe_event(const struct event *event)
{
    return event->rusage != EVENT_RUSAGE_NONE ||
           counter_choose(event, false).source != COUNTER_NO_SOURCE;
}
