/* From a request to a map: the launcher, the hosts, and how many ranks each gets. */
#ifndef MPIRUN_JOB_MAP_H
#define MPIRUN_JOB_MAP_H

#include "mpirun/launcher/launcher.h"
#include "mpirun/map/layout.h"

struct job_map {
    struct launcher launcher;
    struct hosts hosts;
    struct topology *topology; /* this machine... */
    struct layout layout;      /* ...and the ranks' CPUs on it */
    struct keyset texts;       /* what the hosts' rooms borrow */
};

/*
 * Fills the zeroed map, and completes the request's counts of ranks. With `on_paper` no host is
 * asked: each is taken to be like this one. Returns 0, or with `err` filled the exit status of the
 * refusal. Clear the map in either case.
 */
int job_map_make(struct job_map *map, struct mpirun_request *request, bool on_paper,
                 struct strlist *notes, struct error *err);

/* Whether a rank may run on another machine. */
bool job_map_is_remote(const struct job_map *map);

/* The call that starts the ranks. `folder` is for their raw files; NULL if they are only pinned. */
int job_map_compose(const struct job_map *map, const struct mpirun_request *request,
                    const char *folder, struct launcher_call *call, struct error *err);

/* A line for each rank: its number, host and CPUs, if every host is like this one. */
void job_map_write(const struct job_map *map, bool csv, FILE *out);

void job_map_clear(struct job_map *map);

#endif
