/* A cause of lost time, and a verdict: all of a run's, by their cost. docs/analyze.md has the
 * kinds. */
#ifndef FINDINGS_FINDING_H
#define FINDINGS_FINDING_H

#include "findings/findings.h"

enum finding_kind {
    FINDING_SHARED_CPU,
    FINDING_IDLE_CPUS,
    FINDING_MIGRATION,
    FINDING_REMOTE_MEMORY,
    FINDING_RANK_IMBALANCE,
    FINDING_LATE_SENDER,
    FINDING_SMALL_MESSAGES,
    FINDING_THREAD_IMBALANCE,
    FINDING_SERIAL,
    FINDING_LOCK_CONTENTION,
    FINDING_SMALL_REGIONS,
    FINDING_SMALL_IO,
    FINDING_PAGE_FAULTS,
    FINDING_ALLOCATIONS,
    FINDING_UNOPTIMISED,
    FINDING_SCALAR_LOOP,
    FINDING_NARROW_VECTORS,
    FINDING_DIVIDES,
    FINDING_MEMORY_BOUND,
    FINDING_LATENCY_BOUND,
    FINDING_BRANCH_MISSES,
    FINDING_KIND_COUNT
};

enum { VERDICT_TEXT_SIZE = 1024, VERDICT_MOST_GAPS = 12 };

struct finding {
    enum finding_kind kind;
    double lost;      /* the share of the run that a cure gains at most */
    struct spot spot; /* its routine may have a suffix: see spots_name_length() */
    int rank;         /* or RESULT_NONE */
    char evidence[VERDICT_TEXT_SIZE], advice[VERDICT_TEXT_SIZE];
    char command[VERDICT_TEXT_SIZE]; /* that looks closer, or cures; may be "" */
    bool command_cures;
};

/* What could not be checked. */
struct gap {
    const char *what;
    char why[VERDICT_TEXT_SIZE]; /* with the cure */
};

/* It points into what it was reached from. */
struct verdict {
    const struct findings *findings;
    const struct result *result;
    bool is_judged; /* else a gap tells why not */
    struct finding items[FINDING_KIND_COUNT];
    struct gap gaps[VERDICT_MOST_GAPS];
    size_t count, gap_count;
};

/* As in "rank-imbalance", and for people. */
const char *finding_key(enum finding_kind kind);
const char *finding_title(enum finding_kind kind);

#endif
