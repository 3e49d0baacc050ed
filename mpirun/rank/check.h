/* Finds out, before anything starts, whether the ranks could run on this machine. */
#ifndef MPIRUN_RANK_CHECK_H
#define MPIRUN_RANK_CHECK_H

#include "mpirun/map/layout.h"
#include "mpirun/request.h"

/* Returns 0, or with `err` filled the exit status of the refusal: 1, 126 or 127. */
int check_programs_and_groups(const struct mpirun_request *request, const struct topology *topology,
                              struct error *err);

/* Likewise, and also whether ranks can be pinned and, with --strict, counted. */
int check_machine(const struct mpirun_request *request, const struct topology *topology,
                  const struct layout *layout, struct error *err);

#endif
