/*
 * How one rank tells of its waits for others: in its live record, and from then on in its metadata.
 * No rank knows another's names, so it gives that rank's own numbers, and result/waits.h looks
 * them up. docs/waits.md has the method, and docs/formats.md the metadata.
 */
#ifndef RESULT_WAITS_FORMAT_H
#define RESULT_WAITS_FORMAT_H

#include "base/strlist.h"
#include "result/live/format.h"

#include <string.h>

/* Each further process of a rank adds its number to this key. */
#define WAITS_KEY "MPI Waits"

/* Metadata that names a process's job, as the launcher tells it, and its board on this host. */
#define WAITS_JOB_KEY "MPI Job"
#define WAITS_BOARD_KEY "MPI Job on Host"

static inline bool waits_is_key(const char *key)
{
    return strncmp(key, WAITS_KEY, strlen(WAITS_KEY)) == 0;
}

/* Adds one process's waits to its rank's metadata. */
static inline int waits_keep(struct strlist *metadata, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < metadata->count; i += 2)
        count += waits_is_key(metadata->items[i]);
    if (count)
        strlist_addf(metadata, WAITS_KEY " %zu", count + 1);
    else
        strlist_add(metadata, WAITS_KEY);
    strlist_add(metadata, text);
    return metadata->failed ? -1 : 0;
}

enum wait_kind { WAIT_LATE_SENDER, WAIT_LATE_ARRIVAL, WAIT_KIND_COUNT };

/* A call site that sends, receives or takes part in a collective, or that an activity names. */
struct live_site {
    struct live_entry entry;
    uint32_t region; /* a LIVE_TIMER with an address, whose name starts with TAU_SITE_MARK */
    uint32_t unused;
    uint64_t calls, ticks;                 /* of the calls that depended on another rank */
    uint64_t untold_ticks;                 /* of those that may hold a wait that nothing tells of */
    uint64_t sampled_calls, sampled_ticks; /* of those that SPECIMEN_MET stands for */
};

/* What a rank did for a stretch of time. */
struct live_activity {
    struct live_entry entry;
    int32_t timer;       /* the region that had most of it, or LIVE_NONE */
    int32_t site;        /* of the MPI call before it, or LIVE_NONE */
    uint32_t is_in_call; /* it is that call itself */
    uint32_t unused;
};

/* Any of these may be LIVE_NONE. The site and the activity are numbers in that rank's record. */
struct lateness {
    int32_t rank, site, activity;
};

/* All of a site's waits that have one cause. */
struct live_wait {
    struct live_entry entry;
    uint32_t site, kind;
    struct lateness late;
    uint32_t is_estimate;
    uint64_t calls, ticks, error_ticks;
};

enum specimen_role {
    SPECIMEN_SENT,
    SPECIMEN_RECEIVED, /* its ticks are the estimated wait */
    SPECIMEN_MET,      /* a collective in which each waits for all; its ticks are the call's */
    SPECIMEN_ROLE_COUNT
};

/* One message or collective, as one of its ranks saw it. */
struct specimen {
    uint64_t name; /* the same in all of them */
    uint64_t ticks;
    uint32_t role;
    int32_t activity;
    int32_t party;  /* SPECIMEN_RECEIVED: the sender. SPECIMEN_MET: how many members there are */
    uint32_t group; /* SPECIMEN_MET: a hash of the members */
};

/* A name fits a JSON number. */
enum { SPECIMEN_NAME_BITS = 48, SITE_SPECIMENS = 64 };

/* Each site keeps the specimens with the lowest lots. So ranks pick alike, and favour nothing. */
static inline uint64_t specimen_lot(uint64_t name)
{
    name *= 0xbf58476d1ce4e5b9U;
    return (name ^ name >> 29) * 0x94d049bb133111ebU;
}

struct live_specimens {
    struct live_entry entry;
    uint32_t site, count;
    struct specimen items[SITE_SPECIMENS];
};

#endif
