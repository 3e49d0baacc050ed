/* What the OpenMP and MPI wrappers tell about parallel work, for those who read a result. */
#ifndef RESULT_PARALLEL_H
#define RESULT_PARALLEL_H

/*
 * User events. For each instance of an outermost parallel region, the thread that opens it adds
 * one value to each. A thread's useful time is its time in the region outside barrier, lock, task
 * and runtime waits. It includes the tasks that it runs, and its MPI calls. A nested team counts
 * as the one thread that opened it. Inside a team of one thread, a region is outermost too, and
 * its time is left out of that team's. The size is added as the region starts, and the rest when it
 * ends, so a region that never ended has only a size.
 */
#define PARALLEL_REGION_TIME "OpenMP Region Time (us)" /* from fork to join */
#define PARALLEL_USEFUL_TIME "OpenMP Useful Time (us)" /* summed over the team */
#define PARALLEL_TEAM_SIZE "OpenMP Team Size"
/* Only for a team with workers: the region's time for each, and what all lack to the most useful
 * time. */
#define PARALLEL_WORKERS_TIME "OpenMP Workers' Time (us)"
#define PARALLEL_IMBALANCE "OpenMP Imbalance (us)"
/* The opener's own time in timed MPI calls, for each instance that has any. */
#define PARALLEL_OPENER_MPI_TIME "OpenMP Primary Thread's MPI Time (us)"

/* A user event, with a value for each MPI call whose timer was excluded or switched off. */
#define PARALLEL_UNTIMED_MPI_TIME "Time in Excluded MPI Calls (us)"

/* A user event. Its sum is the time between the calls of loops that do nothing but poll. */
#define PARALLEL_POLLING_TIME "Time between MPI Polls (us)"

/* How TAU's names of the rows start. Most go on with a kind, a space and a routine. */
#define PARALLEL_ROW "OpenMP_"
#define PARALLEL_REGION_ROW PARALLEL_ROW "Parallel_Region"
#define PARALLEL_SHARE_ROW PARALLEL_ROW "Implicit_Task"
#define PARALLEL_SYNC_ROW PARALLEL_ROW "Sync_Region_"
#define PARALLEL_MUTEX_ROW PARALLEL_ROW "Mutex_Waiting_"
#define PARALLEL_WORKER_ROW PARALLEL_ROW "Thread_Type_ompt_thread_worker"
#define PARALLEL_LABEL "TAU_OPENMP"

/* Metadata, present if OpenMP ran that could not be measured. Its value tells why. */
#define PARALLEL_UNSEEN_KEY "OpenMP Not Measured"

#endif
