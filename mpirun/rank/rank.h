/* One rank, on its own host: finds its CPUs, runs its program there, and delivers its result. */
#ifndef MPIRUN_RANK_RANK_H
#define MPIRUN_RANK_RANK_H

#include "mpirun/rank/role.h"

/* The `main` of that role: it prints its own messages, and returns the exit status. */
int rank_main(const struct mpirun_request *request, const struct role *role);

#endif
