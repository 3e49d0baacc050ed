/* Without probes: a tally for each process of the command, of the chosen routines alone. */
#ifndef SAMPLING_PROBES_SAMPLED_H
#define SAMPLING_PROBES_SAMPLED_H

#include "launch/roster.h"
#include "sampling/probes/choice.h"
#include "sampling/tally.h"

/* Where the records go, and what each says about the run: keys and values in turn. */
struct record_shelter {
    const char *folder;
    struct roster *roster;
    const struct strlist *metadata;
};

/* Starts zeroed, but for the first three. The feed's files start with the choice's modules. */
struct sampled_family {
    const struct choice *choice;
    struct feed *feed;
    struct record_shelter shelter;

    struct strlist records; /* of the first process, and of each other that has a row */
    struct error failure;   /* why a process has no record; "" if all have */
    bool is_refused;        /* sampled_open() has failed because perf_event is closed */

    struct source source;
    struct stacks stacks;
    struct sampled_process **processes; /* those that are alive; the first stays */
    size_t process_count;
};

/* For a process that is about to execute the program. */
int sampled_open(struct sampled_family *family, pid_t pid, struct error *err);

/* Drains the feed, and brings the files up to date. */
void sampled_update(struct sampled_family *family);

/* Closes the files, which can then be read. */
void sampled_finish(struct sampled_family *family, int exit_status);

void sampled_clear(struct sampled_family *family);

#endif
