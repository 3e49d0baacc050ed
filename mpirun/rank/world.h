/* The keeper's end of intercept/singleton.h: learns whether its rank is alone in MPI's world. */
#ifndef MPIRUN_RANK_WORLD_H
#define MPIRUN_RANK_WORLD_H

#include "mpirun/launcher/adapter.h"

/*
 * Puts a pipe's address into the environment, and returns its reading end, or -1. This process gets
 * SIGTERM when the program writes to it.
 */
int world_watch(void);

/* Fails, with the cure, if the program has written. Takes -1. */
int world_check(int pipe, const struct adapter *adapter, struct error *err);

#endif
