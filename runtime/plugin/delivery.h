/*
 * Takes records into the file that LIKWID_FILEPATH names. Each program has a folder of records in
 * FILEPATH.records, which it shares with its forked children. A folder is removed once all its
 * processes have ended and the file has their regions; otherwise it stays for --recover.
 */
#ifndef RUNTIME_PLUGIN_DELIVERY_H
#define RUNTIME_PLUGIN_DELIVERY_H

#include "launch/roster.h"
#include "runtime/plugin/warner.h"
#include "topology/cpulist.h"

/* Starts zeroed. */
struct delivery {
    plugin_warner *warn;
    char result_file[PATH_MAX]; /* absolute */
    char records[PATH_MAX];     /* "" if there is no place beside the file */
    struct roster roster;
    struct cpulist cpus;
    uint64_t author, round; /* see struct part_name */

    const char *folder; /* the program's own */
    void *presence;     /* a mapping that holds BRIEF_OWNED, or NULL */
    bool is_delivered;  /* the own folder, when its regions had this many calls */
    uint64_t calls;
    struct strlist told; /* the notes that the user has had */
};

/* Checks that the file can be written, and finds the program's run: see roster_join_late(). */
int delivery_begin(struct delivery *delivery, const char *result_file, const char *cpus,
                   uint64_t loaded, unsigned round, plugin_warner *warn, struct error *err);

/* `folder` must outlast the delivery. `record` may be NULL. */
void delivery_sign(struct delivery *delivery, const char *folder, const char *record);

/*
 * Delivers the own folder, and those of the rank's programs that are gone without having done so,
 * as by exec(). A forked child leaves that to its parent while that runs. Failures are warnings.
 */
void delivery_make(struct delivery *delivery, bool is_owner, bool is_ending);

void delivery_clear(struct delivery *delivery);

#endif
