/* The hosts that a batch system has allocated, from its variables. */
#ifndef MPIRUN_MAP_BATCH_H
#define MPIRUN_MAP_BATCH_H

#include "base/strlist.h"
#include "mpirun/map/hosts.h"

/* Fills the empty list from PBS, LoadLeveler, LSF or Slurm. Outside a job it stays empty. */
int batch_read_hosts(struct hosts *hosts, struct strlist *notes, struct error *err);

/* Whether this process runs in a Slurm allocation. */
bool batch_in_slurm(void);

/* Adds the hosts of a Slurm list, such as "login,n[01-04,07]". */
int batch_expand_nodelist(struct hosts *hosts, const char *list, struct error *err);

#endif
