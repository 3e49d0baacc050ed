/* The private folder of one brief and its records. Its name tells its run and its repeat. */
#ifndef PERFCTR_REGIONS_FOLDER_H
#define PERFCTR_REGIONS_FOLDER_H

#include "base/error.h"
#include "launch/run_id.h"

#include <limits.h>

/* Makes `parent` too. If that is NULL, the folder is a local one, in memory if there is room. */
int records_folder_make(char folder[static PATH_MAX], const char *parent, struct run_id run,
                        int repeat, struct error *err);

/* Whether it can be written to, and is not nearly full. Takes NULL. */
bool records_folder_has_room(const char *folder);

/* False, and all zero, for a name that does not tell them. */
bool records_folder_parse(const char *name, struct run_id *run, int *repeat);

void records_folder_remove(const char *folder);

#endif
