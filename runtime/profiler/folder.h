/* PROFILEDIR, and the live records of one rank in it. */
#ifndef RUNTIME_PROFILER_FOLDER_H
#define RUNTIME_PROFILER_FOLDER_H

#include "base/strlist.h"

#include <limits.h>

/* Creates the folder and its parents, checks that it takes files, and gives its absolute path. */
int folder_prepare(char absolute[static PATH_MAX], const char *variable, const char *path,
                   struct error *err);

/*
 * False if another process of this host is writing the rank's profile here. Otherwise the records
 * that earlier runs left for the rank on this host are removed. A run that `writes_files` also
 * removes the rank's profile files beyond context 0.
 */
bool folder_claim_rank(const char *folder, int rank, bool writes_files);

/* Adds the paths of the rank's records whose processes, on this host, have ended. */
void folder_list_dead(struct strlist *paths, const char *folder, int rank);

#endif
