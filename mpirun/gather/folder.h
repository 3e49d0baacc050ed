/* The folder of raw files: a run file for each rank. It is made when the first one is stored. */
#ifndef MPIRUN_GATHER_FOLDER_H
#define MPIRUN_GATHER_FOLDER_H

#include "result/result.h"

#include <limits.h>

/* An absolute path that no other job has: in the working directory if that is writable. */
int folder_choose(char folder[static PATH_MAX], const char *temporary, struct error *err);

/* The path of `name` in `temporary` if that is an absolute path, and otherwise in /tmp. */
void folder_in_temporary(char folder[static PATH_MAX], const char *temporary, const char *name);

/* The file appears whole or not at all. */
int folder_store(const char *folder, long rank, const char *data, size_t size, struct error *err);

/*
 * Adds its ranks to the result, in order. A damaged file costs only its own rank, and adds a note.
 * `err->code` is ENOENT if there is no such folder.
 */
int folder_merge(const char *folder, struct result *result, struct strlist *notes,
                 struct error *err);

/* Removes the raw files, and the folder if it holds nothing else. */
void folder_remove(const char *folder);

#endif
