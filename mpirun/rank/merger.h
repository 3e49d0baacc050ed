/* After a large job, the launcher starts a process on each of some hosts, to grow gather/tree.h. */
#ifndef MPIRUN_RANK_MERGER_H
#define MPIRUN_RANK_MERGER_H

#include "mpirun/launcher/launcher.h"
#include "mpirun/rank/role.h"

/*
 * Runs that role on the first `width` of the hosts that have ranks, and leaves a rank on just
 * those. Returns whether the launcher has ended well.
 */
bool mergers_run(const struct launcher *launcher, const struct mpirun_request *request,
                 const struct role *role, struct hosts *hosts, size_t width);

/* The `main` of that role. A failure only leaves more work to the front end, so only -d shows it.
 */
int merger_main(const struct mpirun_request *request, const struct role *role);

#endif
