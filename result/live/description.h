/*
 * What a record says of its run (LIVE_DESCRIPTION). It is one JSON object. As in a run file's
 * header, it has "start_time", "expected_ranks", "command", "notes", "machines" (one) and "groups"
 * (one for each -g). It also has "cpus", and in "reasons" a list of strings for each group.
 */
#ifndef RESULT_LIVE_DESCRIPTION_H
#define RESULT_LIVE_DESCRIPTION_H

#include "result/result.h"

struct described_group {
    int32_t number;         /* in the result */
    struct strlist reasons; /* for each event: what to say where it has no counter */
};

/* Starts zeroed. Its arrays grow with ARRAY_APPEND. */
struct description {
    int32_t machine; /* in the result */
    int *cpus;       /* the measured ones, in the order of the user's list */
    size_t cpu_count;
    struct described_group *groups; /* one for each -g, even if two are equal */
    size_t group_count;
};

/* The text for the record, to be freed; NULL if memory is short. */
char *description_write(const struct description *description, const struct result *result);

/* Reads `text`, and adds what it defines to `result`. NULL describes a run of time alone. */
int description_read(struct description *description, const char *text, struct result *result,
                     struct error *err);

void description_clear(struct description *description);

#endif
