/* Where a run's profile files are: PREFIX.NODE.CONTEXT.THREAD, in one folder for each metric. */
#ifndef RESULT_TAU_FOLDER_H
#define RESULT_TAU_FOLDER_H

#include "result/tau/file.h"

#include <limits.h>

#define TAU_METRIC_FOLDER "MULTI__"
#define TAU_MERGED_FILE "tauprofile.xml"
#define TAU_SNAPSHOT_PREFIX "snapshot"

/* One that stands in for a part of an archive has no path, and borrows all else. */
struct tau_folder {
    char *path;
    const char *metric; /* what follows "MULTI__"; NULL for the run's own folder */
    struct tau_id *ids; /* in order; there may be gaps */
    size_t count;
};

struct tau_folders {
    struct tau_folder *items;
    size_t count;
};

/*
 * Finds the files in `directory` or, if it has none or they are older, in its MULTI__ folders, with
 * TIME first. Finding none is no error.
 */
int tau_folders_scan(struct tau_folders *folders, const char *directory, const char *prefix,
                     struct error *err);

void tau_folders_clear(struct tau_folders *folders);

/* For qsort() and bsearch(), on a struct tau_id or on what starts with one. */
int tau_compare_ids(const void *left, const void *right);

/* False unless the name is PREFIX.N.C.T. */
bool tau_parse_id(const char *name, const char *prefix, struct tau_id *id);

int tau_path(char path[static PATH_MAX], const char *folder, const char *prefix, struct tau_id id,
             struct error *err);

#endif
