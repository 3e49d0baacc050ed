/* Distributes a job's ranks among its hosts. */
#ifndef MPIRUN_MAP_DISTRIBUTE_H
#define MPIRUN_MAP_DISTRIBUTE_H

#include "mpirun/map/hosts.h"
#include "mpirun/map/pattern.h"

/*
 * Sets each host's `ranks` from its `room` and limits, so that they add up to `*ranks`, or says
 * what is needed and what there is. If `*ranks` is 0, the pattern fills every host and sets it.
 */
int distribute_ranks(struct hosts *hosts, const struct pattern *pattern, size_t *ranks,
                     struct error *err);

#endif
