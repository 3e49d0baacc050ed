/* What MPI launchers and batch systems tell a process. For numbers, see launch/rank.h. */
#ifndef BASE_JOB_H
#define BASE_JOB_H

enum job_fact { JOB_RANK, JOB_SIZE, JOB_BATCH_ID, JOB_LAUNCH_ID };

/* The text of the first variable that states the fact, or `otherwise`. */
const char *job_variable(enum job_fact fact, const char *otherwise);

#endif
