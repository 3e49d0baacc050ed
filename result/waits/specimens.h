/*
 * Matches what ranks without a common clock have kept of the same messages and collectives. Private
 * to this folder.
 */
#ifndef RESULT_WAITS_SPECIMENS_H
#define RESULT_WAITS_SPECIMENS_H

#include "result/waits/index.h"

/* For each SPECIMEN_MET, a process after the other. Returns -1 if memory is short. */
int specimens_note(struct waits_index *index, const struct told_process *process,
                   const struct told_specimen *specimen);

/* One process, once all have been read. It borrows its specimens. */
struct matcher {
    struct waits *waits;
    const struct told_process *process;
    const struct told_specimen *specimens;
    size_t specimen_count;
    struct error *err;
};

/* Adds an estimated wait to its causes, by what the late rank was doing. */
int specimens_match_messages(const struct matcher *matcher, const struct wait *wait);

/* Adds the waits at a site's collectives across hosts, to their causes and to the site. */
int specimens_match_collectives(const struct matcher *matcher, const struct sampled_site *sampled);

#endif
