/* This process's place in an MPI job. It needs only base/, so code in a user's process can ask. */
#ifndef LAUNCH_RANK_H
#define LAUNCH_RANK_H

#include "base/job.h"
#include "base/number.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

struct rank {
    int number;           /* 0 outside a job */
    int job_size;         /* how many ranks the launcher has started; 1 outside a job */
    const char *batch_id; /* points into the environment; NULL outside a batch system */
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
    return (struct rank){rank_read_number(JOB_RANK, 0), rank_read_number(JOB_SIZE, 1),
                         job_variable(JOB_BATCH_ID, NULL)};
}

#endif
