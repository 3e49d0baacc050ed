/* Loads whatever a user names as a result. */
#ifndef RESULT_INPUT_H
#define RESULT_INPUT_H

#include "result/runfile.h"

/*
 * Adds to `result` a run file, one of TAU's archives, or a folder that holds TAU's profile files
 * (also in MULTI__ folders), its XML, live records or run files. `visit` is as for runfile_read().
 * TAU's metrics other than TIME become the events of a group "TAU".
 */
int input_load(struct result *result, const char *path, runfile_visitor *visit, void *context,
               struct error *err);

/* Whether this is an archive, or a folder of profiles or live records: all of one run. */
bool input_holds_profiles(const char *path);

/* Adds the paths of a folder's run files, in the order in which input_load() reads them. */
int input_list_run_files(struct strlist *paths, const char *directory, struct error *err);

#endif
