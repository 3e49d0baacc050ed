/*
 * Merges a job's ranks into a summary, as a tree. A node of level 0 is a host in all repeats, and a
 * higher one merges `fan_in` nodes of the level below. Any process that sees the job's folder may
 * work a node out and leave it there. Whoever needs a node that is missing works it out itself, so
 * no process waits for another, and none that fails loses anything.
 */
#ifndef MPIRUN_GATHER_TREE_H
#define MPIRUN_GATHER_TREE_H

#include "mpirun/gather/harvest.h"
#include "mpirun/gather/raw.h"

#include <stdio.h>

enum { TREE_FAN_IN = 64 };

/* Starts with the first four fields set. */
struct tree {
    const char *folder; /* the job's; borrowed */
    size_t fan_in;
    bool by_path; /* the summary's rows are paths, and not regions */
    bool saves;   /* a host's node also leaves the host's run file */
    struct raw_hosts hosts;
    bool lacks_repeats; /* the job was to run more often than `hosts` has it */
    bool is_planted;    /* the nodes in the folder may be used */
    bool is_remote;     /* `hosts` is from the list in the folder, which lacks the spares */
};

size_t tree_width(const struct tree *tree, size_t level);

/* Leaves the list of hosts in the folder, for the processes that are to work on the tree. */
int tree_plant(struct tree *tree, struct error *err);

/* Such a process: reads that list, works one node out, and leaves it in the folder. */
int tree_grow(struct tree *tree, size_t level, size_t index, struct error *err);

/* Merges all hosts into the harvest. */
int tree_harvest(const struct tree *tree, struct harvest *harvest, struct error *err);

/* Writes a run file for each host. Joined like this, they read as one. */
int tree_write_run_files(const struct tree *tree, FILE *out, struct error *err);

/* Removes all that was left in the folder since tree_plant(). */
void tree_uproot(struct tree *tree);

void tree_clear(struct tree *tree);

#endif
