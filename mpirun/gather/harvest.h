/* All that is known of some of a job's hosts, once their ranks have been dropped. */
#ifndef MPIRUN_GATHER_HARVEST_H
#define MPIRUN_GATHER_HARVEST_H

#include "mpirun/gather/roll.h"
#include "result/summary.h"

/* Starts zeroed but for the summary's result. */
struct harvest {
    struct summary summary;
    struct roll *rolls; /* by repeat */
    size_t roll_count;
    struct strlist damage;
};

/* NULL if memory is short. */
struct roll *harvest_roll(struct harvest *harvest, size_t repeat);

/* The file is for this installation alone, and appears whole or not at all. */
int harvest_save(const struct harvest *harvest, const char *path, struct error *err);

/* Returns 1 if it has merged that file in, and 0, with no change, if it is missing or damaged. */
int harvest_merge_file(struct harvest *harvest, const char *path, struct error *err);

void harvest_clear(struct harvest *harvest);

#endif
