/* One group's measurements of one region in all the places that ran it, stored compactly. */
#ifndef REPORT_DIGEST_ENTRY_H
#define REPORT_DIGEST_ENTRY_H

#include "result/flat.h"

/* Starts zeroed but for its first three fields. */
struct entry {
    int32_t region, group;
    size_t value_count; /* of a row of that group */
    uint32_t flags;     /* those of any of its rows */
    long double time;   /* inclusive, over all places: for putting the weighty entries first */
    size_t count;       /* of places */
    size_t repeated;    /* those whose time and calls another group has too */
    void *records;
};

/* What to multiply its times and calls by, when those of a region's groups are added up. */
static inline double entry_weight(const struct entry *entry)
{
    return 1 - (double)entry->repeated / (double)entry->count;
}

int entry_add(struct entry *entry, size_t place, const struct total *total, struct error *err);

/* The place of record `index`. */
size_t entry_place(const struct entry *entry, size_t index);

uint32_t entry_flags(const struct entry *entry, size_t index);

/*
 * Unpacks record `index` into the calls, flags and values of `total`, whose `inclusive` and
 * `exclusive` must have room.
 */
void entry_get(const struct entry *entry, size_t index, struct total *total);

void entry_clear(struct entry *entry);

#endif
