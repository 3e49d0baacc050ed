/*
 * A result turned round for reports: region by region instead of rank by rank. It takes the ranks
 * one at a time, so that they need not all be in memory.
 */
#ifndef REPORT_DIGEST_DIGEST_H
#define REPORT_DIGEST_DIGEST_H

#include "findings/findings.h"
#include "report/digest/calltree.h"
#include "report/digest/curves.h"
#include "report/digest/entry.h"
#include "report/digest/traffic.h"
#include "result/waits.h"

struct digest_place {
    size_t rank; /* a position in `ranks` */
    enum place_kind kind;
    int cpu;
    int thread; /* its number, or for a CPU its position in the rank */
};

struct digest_event {
    struct result_user_event sum; /* over all places */
    size_t runs;                  /* that have it */
};

struct digest {
    struct result *result;     /* the definitions; borrowed */
    struct result_rank *ranks; /* their numbers, hosts, machines and exit statuses only */
    size_t rank_count;
    struct keyset repeats;
    struct strlist metadata; /* of the first rank */
    struct digest_place *places;
    size_t place_count;
    struct entry *entries; /* in the order of first use */
    size_t entry_count;
    struct digest_event *user_events;
    size_t user_event_count;
    struct calltree calltree;
    struct curves curves;
    struct traffic traffic;
    struct findings findings;
    struct waits waits; /* call waits_finish() after the last rank */
    struct keyset entry_keys, user_event_keys, user_event_runs;
};

/* `digest` starts zeroed but for `result`, whose rank this is. The result may gain paths. */
int digest_add_rank(struct digest *digest, const struct result_rank *rank, struct error *err);

void digest_clear(struct digest *digest);

#endif
