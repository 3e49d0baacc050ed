/* The launcher's side of -m and --functions: prepares for a program's records, and gathers them. */
#ifndef PERFCTR_REGIONS_REGIONS_H
#define PERFCTR_REGIONS_REGIONS_H

#include "perfctr/regions/request.h"

struct regions;

/*
 * Before the program starts: tries the events, makes a private folder and writes the brief there.
 * Why an event cannot be counted goes to the result's notes. Of the request, only `result` is kept.
 */
struct regions *regions_prepare(const struct regions_request *request, struct error *err);

/*
 * For a request with a job, once the program is forked: opens the units, and passes them on until
 * regions_free(). It raises the limit on open files, and may start a thread.
 */
int regions_open_units(struct regions *regions, struct error *err);

/* The "NAME=value" settings that the program needs. */
const struct strlist *regions_environment(const struct regions *regions);

/* Where the records appear. */
const char *regions_folder(const struct regions *regions);

/* For a request with a job: whether a process that has set the markers up is still there. */
bool regions_is_in_use(const struct regions *regions);

/*
 * After the program has ended: appends one rank to the result, with a place for each thread of each
 * process, and adds notes, such as why there is no region. The caller sets its exit status. It
 * fails if data was lost, to a full disk or a damaged record, but keeps what could be read.
 * If the records are still in use, the rank is unfinished and the folder is kept.
 */
int regions_gather(struct regions *regions, struct error *err);

void regions_keep(struct regions *regions);
bool regions_is_kept(const struct regions *regions);

/* Removes the folder, unless it is kept. Takes NULL. */
void regions_free(struct regions *regions);

/* --recover: adds the latest run of a folder, which stays, as unfinished. Fails likewise. */
int regions_recover(struct result *result, const char *folder, struct error *err);

#endif
