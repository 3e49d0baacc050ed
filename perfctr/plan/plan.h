/*
 * The counter plan: how one or more groups are counted at the same time. It says which counters are
 * opened in which perf_event groups, for each thread or for which unit, where their counts lie in a
 * reading, and which events they make up. Every mode opens a plan. It is plain data without
 * pointers, so a measured program can map it.
 */
#ifndef PERFCTR_PLAN_PLAN_H
#define PERFCTR_PLAN_PLAN_H

#include "perfctr/counters/failure.h"
#include "result/reading/source.h"

#include <stddef.h>
#include <sys/resource.h>

enum { PLAN_NONE = -1, PLAN_ANY_BUNDLE = -2 };

/* Elements of one of the plan's arrays. */
struct plan_range {
    uint32_t first, count;
};

/* One perf_event group. Those of a thread come first. */
struct plan_bundle {
    struct plan_range counters;
    int32_t unit;  /* PLAN_NONE for a thread's */
    int32_t cpu;   /* to open a unit's on */
    uint32_t word; /* where its block starts: in a reading, or among its unit's words */
    bool pinned;   /* it counts all the time, beside bundles that take turns */
};

/* Its words are counted as its bundle's are. */
struct plan_source {
    struct count_source source;
    int32_t bundle; /* PLAN_NONE without one; PLAN_ANY_BUNDLE for the time that any is enabled */
};

/* A socket, cache or core; or all measured ones of a kind together. */
struct plan_unit {
    uint64_t cpus[ENCODING_MAX_CPUS / 64];
    enum event_scope scope;
    int32_t number; /* among the units of its kind */
    struct plan_range bundles;
    uint32_t width; /* of its words */
};

/* Events are numbered on through the groups. */
struct plan_event {
    char reason[COUNTER_FAILURE_SIZE]; /* why a place has no source for it, or only getrusage() */
    bool is_missing;                   /* it has no counter anywhere, and the user should know */
    bool from_usage;
    int32_t whole; /* the event of its group of which it is shown as a share, or PLAN_NONE */
    bool is_side;  /* its group has it only for a side figure */
};

/* The words that getrusage() fills. On whole CPUs /proc/stat fills the first. */
enum plan_usage {
    PLAN_CPU_TIME,
    PLAN_FAULTS,
    PLAN_MINOR_FAULTS,
    PLAN_MAJOR_FAULTS,
    PLAN_SWITCHES,
    PLAN_USAGE_COUNT
};

/* Fills all of them but the CPU time. */
static inline void plan_usage_counts(uint64_t *words, const struct rusage *usage)
{
    words[PLAN_MINOR_FAULTS] = (uint64_t)usage->ru_minflt;
    words[PLAN_MAJOR_FAULTS] = (uint64_t)usage->ru_majflt;
    words[PLAN_FAULTS] = (uint64_t)(usage->ru_minflt + usage->ru_majflt);
    words[PLAN_SWITCHES] = (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw);
}

enum plan_array {
    PLAN_EVENTS,
    PLAN_COUNTERS, /* struct event_encoding */
    PLAN_BUNDLES,
    PLAN_SOURCES, /* by event */
    PLAN_UNITS,
    PLAN_ARRAY_COUNT
};

struct counter_plan {
    uint64_t size;
    uint32_t number;      /* tells it from the job's other plans */
    uint32_t own_bundles; /* those of a thread */
    uint32_t own_width;   /* the words of a reading before those of its units */
    uint32_t usage_word;  /* where those of enum plan_usage start; 0 without any */
    bool is_crowded;      /* some counters take turns, or gave way */
    struct {
        uint64_t offset, count;
    } arrays[PLAN_ARRAY_COUNT];
};

static inline const void *plan_items(const struct counter_plan *plan, enum plan_array array)
{
    return (const char *)plan + plan->arrays[array].offset;
}

static inline size_t plan_count(const struct counter_plan *plan, enum plan_array array)
{
    return plan->arrays[array].count;
}

static inline const struct plan_event *plan_event(const struct counter_plan *plan, size_t number)
{
    return (const struct plan_event *)plan_items(plan, PLAN_EVENTS) + number;
}

static inline const struct plan_bundle *plan_bundle(const struct counter_plan *plan, size_t number)
{
    return (const struct plan_bundle *)plan_items(plan, PLAN_BUNDLES) + number;
}

static inline const struct plan_unit *plan_unit(const struct counter_plan *plan, size_t number)
{
    return (const struct plan_unit *)plan_items(plan, PLAN_UNITS) + number;
}

static inline const struct event_encoding *plan_counters(const struct counter_plan *plan,
                                                         const struct plan_bundle *bundle)
{
    return (const struct event_encoding *)plan_items(plan, PLAN_COUNTERS) + bundle->counters.first;
}

#endif
