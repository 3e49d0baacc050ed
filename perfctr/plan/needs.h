/* The distinct counters that the events of a request need, and which of them belong together. */
#ifndef PERFCTR_PLAN_NEEDS_H
#define PERFCTR_PLAN_NEEDS_H

#include "perfctr/plan/plan.h"
#include "perfctr/plan/request.h"

/* Who keeps a counter when there are too few: the lower, the stronger the claim. */
enum claim { CLAIM_OWN, CLAIM_SIDE, CLAIM_STAND_IN };

struct needed_counter {
    struct event_encoding encoding;
    enum event_scope scope;
    enum claim claim;
    bool is_general; /* as its events are */

    /* Set by packing. Without a bundle, it was refused or else gave way. */
    int bundle, position;
    int failure;
};

/* A part of an event's value. */
struct needed_term {
    uint32_t event;
    long counter; /* PLAN_NONE for a word of `usage`; PLAN_ANY_BUNDLE for a thread's CPU time */
    enum plan_usage usage;
    uint32_t flags; /* of enum source_flag */
    double scale;
};

/* Counters should be in the same turn if they are tied; the lower the kind, the more so. */
enum tie_kind { TIE_EVENT, TIE_RATIO, TIE_FORMULA, TIE_GROUP, TIE_KIND_COUNT };

struct tie {
    enum tie_kind kind;
    size_t *counters;
    size_t count;
};

/* Starts zeroed. */
struct needs {
    struct plan_event *events;
    struct needed_counter *counters;
    struct needed_term *terms; /* by event */
    struct tie *ties;
    size_t event_count, counter_count, term_count, tie_count;
};

/* Tries each event, and takes the best source that works. Clear the needs also after a failure. */
int needs_find(struct needs *needs, const struct plan_request *request, struct error *err);

void needs_clear(struct needs *needs);

#endif
