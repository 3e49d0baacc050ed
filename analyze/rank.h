/* Runs the program once, as one rank or alone, with all that can be measured here. */
#ifndef ANALYZE_RANK_H
#define ANALYZE_RANK_H

#include "analyze/request.h"
#include "launch/child.h"
#include "launch/rank.h"

/*
 * Leaves the rank's run file in `folder`, or else its records. The caller finishes `child`, whose
 * status is the program's, or that for a failure to start it.
 */
int rank_measure(const struct analysis_request *request, char *const *command, struct rank rank,
                 const char *folder, struct child *child, struct error *err);

#endif
