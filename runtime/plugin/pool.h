/*
 * Brings the programs of a run together in one marker result file. Each appends its part to a file
 * in the roster. Then one of them writes the result file for all that have done so, so that
 * programs which end together do not each write it.
 */
#ifndef RUNTIME_PLUGIN_POOL_H
#define RUNTIME_PLUGIN_POOL_H

#include "launch/roster.h"
#include "runtime/plugin/parts.h"

#include <sys/types.h>

/*
 * Returns once the result file, an absolute path, has the totals. Without a roster it has no
 * others. An earlier run's file is set aside, and a later run's is left alone (launch/shelf.h).
 */
int pool_add(const struct roster *roster, const char *result_file, struct part_name name,
             const struct marker_file *totals, struct error *err);

/* Locks a byte until the descriptor is closed. False if another has held it for too long. */
bool pool_lock(int fd, off_t byte);

#endif
