/* TAU's profile files as places of a result. */
#ifndef RESULT_TAU_IMPORT_H
#define RESULT_TAU_IMPORT_H

#include "result/result.h"
#include "result/tau/file.h"

/* Starts zeroed but for the result. It remembers names from one thread to the next. */
struct tau_import {
    struct result *result;
    struct keyset names;
    int32_t *paths; /* by name */
    size_t path_count;
    int context; /* of the last thread */
};

/*
 * Adds one thread, given its file for each metric, to the result's last rank, or to a new one if
 * `starts_rank`. Wall-clock time becomes the rows' time, and other metrics the group's events.
 */
int tau_import_thread(struct tau_import *import, struct tau_id id, bool starts_rank,
                      const struct tau_file *files, size_t file_count, struct error *err);

void tau_import_clear(struct tau_import *import);

#endif
