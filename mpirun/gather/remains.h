/* What a rank whose tool was killed has left in its folder for records. */
#ifndef MPIRUN_GATHER_REMAINS_H
#define MPIRUN_GATHER_REMAINS_H

#include "base/strlist.h"

/*
 * Gives the raw file that the rank would have delivered, to be freed, or NULL if nothing is there.
 * The rank is unfinished, and has no exit status. Damage becomes a note in that file, or in
 * `notes`.
 */
char *remains_to_raw_file(const char *folder, size_t *size, struct strlist *notes);

#endif
