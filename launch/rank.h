/* This process's place in an MPI job. It needs only base/, so code in a user's process can ask. */
#ifndef LAUNCH_RANK_H
#define LAUNCH_RANK_H

#include "base/job.h"
#include "base/keyset.h"
#include "base/number.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

struct rank {
    int number;           /* 0 outside a job */
    int job_size;         /* how many ranks the launcher has started; 1 outside a job */
    const char *batch_id; /* points into the environment; NULL outside a batch system */
    uint64_t job; /* the same for all ranks of a job; for two jobs too, if the launcher is Hydra */
};

static inline int rank_read_number(enum job_fact fact, int least)
{
    long value;
    struct error ignored;
    bool valid =
        number_parse_integer(job_variable(fact, ""), least, INT_MAX, &value, &ignored) == 0;
    return valid ? (int)value : least;
}

/* As an MPI launcher or Slurm has put it into the environment. It may change errno. */
static inline struct rank rank_read(void)
{
    const char *batch = job_variable(JOB_BATCH_ID, ""), *launch = job_variable(JOB_LAUNCH_ID, "");
    return (struct rank){rank_read_number(JOB_RANK, 0), rank_read_number(JOB_SIZE, 1),
                         job_variable(JOB_BATCH_ID, NULL),
                         keyset_hash(batch, strlen(batch)) * 3 +
                             keyset_hash(launch, strlen(launch))};
}

#endif
