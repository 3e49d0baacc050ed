/* Events and their sets as they are once resolved. event_set.h makes and frees them. */
#ifndef PERFCTR_EVENTS_EVENT_H
#define PERFCTR_EVENTS_EVENT_H

#include "base/error.h"
#include "base/strlist.h"
#include "perfctr/events/encoding.h"
#include "result/result.h"

enum { EVENT_SET_MAX_EVENTS = 1024, EVENT_SET_MAX_METRICS = 1024 };

/* The machine that names are resolved for. */
struct event_target {
    const char *architecture; /* from cpu_model_find(), or --arch */
    double clock_hz;          /* nominal, as in the result's machine; 0 if unknown */
    bool on_paper;            /* --arch: assume its PMUs. Such a set can be shown, not opened */
    const char *data_folder;  /* NULL for the installed share/likwid */
};

enum event_status {
    EVENT_OK,
    EVENT_ABSENT,      /* known, but not available here: tell the user its `reason` */
    EVENT_PLACEHOLDER, /* counts nothing by design, as MERGE: its value is absent, without a note */
    EVENT_UNKNOWN,     /* only seen by --explain: event_set_resolve() fails on it */
};

/* What getrusage() has in place of an event that perf_event refuses. */
enum event_rusage {
    EVENT_RUSAGE_NONE,
    EVENT_RUSAGE_CPU_TIME,     /* ru_utime + ru_stime, in nanoseconds */
    EVENT_RUSAGE_FAULTS,       /* ru_minflt + ru_majflt */
    EVENT_RUSAGE_MINOR_FAULTS, /* ru_minflt */
    EVENT_RUSAGE_MAJOR_FAULTS, /* ru_majflt */
    EVENT_RUSAGE_SWITCHES,     /* ru_nvcsw + ru_nivcsw */
};

struct event {
    char *name;
    char *counter; /* with its options, as formulas name it; unique in the set */
    enum event_status status;
    char reason[256];  /* unless EVENT_OK; events with one cause have the same text */
    bool not_in_model; /* absent because this model lacks the unit, which adds nothing to a sum */
    bool beyond_perf;  /* absent on every machine, as a temperature */
    bool is_general;   /* most groups count it for their clock or CPI, as they do cycles */
    bool is_implied;   /* nobody asked for it */
    uint16_t share_of; /* as in struct result_event */
    enum event_scope scope;
    /*
     * One for each PMU that counts it; the value is their sum. A per-thread event has several on a
     * hybrid processor, where it is absent on a CPU that none of them serves, and if it is a
     * weighted sum such as PAPI_DP_OPS.
     */
    struct event_encoding *encodings;
    size_t encoding_count;
    /* Of a top-down event: the slots and their four kinds, by which its count is checked. */
    struct event_encoding *companions;
    size_t companion_count;
    struct strlist explanation; /* for --explain: a PMU, its terms, the next PMU... */

    /* Second sources, for when the encodings cannot be opened or there are none. */
    bool has_alternative; /* an msr event: core cycles or CPU time, which need no privilege */
    struct event_encoding alternative;
    char powercap[16]; /* "package", "core", "uncore", "dram", "psys" or "": may be set if absent */
    enum event_rusage rusage;
};

struct event_metric {
    char *name, *formula;
    char *words; /* as in struct result_metric */
};

struct event_set {
    char *name;    /* "Custom" for an event string */
    char *summary; /* SHORT, or "" */
    char *help;    /* LONG, or "" */
    struct event *events;
    size_t event_count;
    struct event_metric *metrics; /* their formulas are known to parse */
    size_t metric_count;
    struct strlist notes; /* for the user, apart from the reasons of absent events */
};

#endif
