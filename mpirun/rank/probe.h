/* Asks each host, through the launcher, how many ranks it has room for and whether they can run. */
#ifndef MPIRUN_RANK_PROBE_H
#define MPIRUN_RANK_PROBE_H

#include "mpirun/launcher/launcher.h"

/*
 * Sets every host's `room`, whose texts `texts` keeps. Returns 0, or with `err` filled the exit
 * status of the refusal.
 */
int probe_hosts(const struct launcher *launcher, const struct mpirun_request *request,
                struct hosts *hosts, struct keyset *texts, struct strlist *notes,
                struct error *err);

/* The other end: writes this host's answer to `out`, as one short line. */
int probe_answer(const struct mpirun_request *request, FILE *out, struct error *err);

#endif
