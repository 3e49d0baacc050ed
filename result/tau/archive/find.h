/* Opens a run whichever form its profiles have. Only commands use it: it needs zlib and Expat. */
#ifndef RESULT_TAU_ARCHIVE_FIND_H
#define RESULT_TAU_ARCHIVE_FIND_H

#include "result/tau/run.h"

/* Whether this is a regular file that starts as XML or as a .ppk does, gzipped or not. */
bool archive_recognize(const char *path);

/* Whether the folder has a merged file or snapshots. */
bool archive_is_in(const char *directory);

/*
 * As tau_run_open(), but `path` may also be an archive. A folder's tauprofile.xml stands for its
 * profile files if it is newer, and without either its snapshots do.
 */
int archive_open_run(struct tau_run *run, const char *path, const char *prefix, struct error *err);

#endif
