/* The live records of one rank in PROFILEDIR. */
#ifndef PROFILE_LIBRARY_CLAIM_H
#define PROFILE_LIBRARY_CLAIM_H

#include "base/strlist.h"

/*
 * False if another process of this host is writing the rank's profile here. Otherwise the records
 * that earlier runs left for the rank on this host are removed. A run that `writes_files` also
 * removes the rank's profile files beyond context 0.
 */
bool claim_rank(const char *folder, int rank, bool writes_files);

/* Adds the paths of the rank's records whose processes, on this host, have ended. */
void claim_list_dead(struct strlist *paths, const char *folder, int rank);

#endif
