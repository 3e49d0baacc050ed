/* Reads the job's folder (folder.h), one host at a time. */
#ifndef MPIRUN_GATHER_RAW_H
#define MPIRUN_GATHER_RAW_H

#include "result/result.h"

enum { RAW_NAMED_DAMAGES = 10 };

/* For each host, by its first rank, the folders that hold its ranks. Starts zeroed. */
struct raw_hosts {
    struct strlist *folders;
    size_t count;
};

int raw_list_hosts(struct raw_hosts *hosts, const struct strlist *stores, struct error *err);
void raw_hosts_clear(struct raw_hosts *hosts);

/*
 * Appends a host's ranks to the result, in order, and adds up their shared counts. A rank without a
 * raw file comes from its records. A damaged file costs only its own rank, and adds to `damage`.
 */
int raw_read_host(struct result *result, const struct strlist *folders, struct strlist *damage,
                  struct error *err);

#endif
