/* Host files, in the syntax of any MPI. */
#ifndef MPIRUN_MAP_HOSTFILE_H
#define MPIRUN_MAP_HOSTFILE_H

#include "base/strlist.h"
#include "mpirun/map/hosts.h"

/* Adds the file's hosts; a file without any is an error. `bare_slots` is what a bare name offers.
 */
int hostfile_read(struct hosts *hosts, const char *path, size_t bare_slots, struct strlist *notes,
                  struct error *err);

/* Adds the host of one line, if it has one. The line is changed. */
int hostfile_parse_line(struct hosts *hosts, char *line, size_t bare_slots, struct strlist *notes,
                        struct error *err);

#endif
