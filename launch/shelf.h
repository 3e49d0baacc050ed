/*
 * A folder shows the results of one run, since other tools read all that they find there. When the
 * next run first writes, those are moved into its roster (launch/roster.h), under names that no
 * other tool looks for.
 *
 * The run that was shown last stays there. An older one is removed once a later one is whole, but
 * never if it has left a record, or if no run was meant to replace it.
 */
#ifndef LAUNCH_SHELF_H
#define LAUNCH_SHELF_H

#include "base/error.h"
#include "launch/run_id.h"

#include <limits.h>

/* What the name of a result starts with, once it has been moved. */
#define SHELF_EARLIER "earlier."

enum shelf_item {
    SHELF_OTHER,
    SHELF_RESULT, /* a file or folder that is moved as a whole */
    SHELF_HOLDER, /* a folder of results; it keeps its name */
};

typedef enum shelf_item shelf_sorter(const char *name);

/* Where a run may write for now. */
struct shelf {
    char folder[PATH_MAX];
    const char *prefix; /* for its files' names: "", or SHELF_EARLIER if a later run is shown */
    int lock;
};

/*
 * `roster` is the folder of a roster of `results`, or "". Only one process of a run lists and moves
 * the files; the others wait for it, but fail after some 30 s. Close the shelf after a success.
 */
int shelf_open(struct shelf *shelf, const char *results, const char *roster, struct run_id run,
               shelf_sorter *sort, struct error *err);

void shelf_close(struct shelf *shelf);

/* Whether the folder of this roster shows the run just now. It allocates nothing. */
bool shelf_shows(const char *roster, struct run_id run);

/* If `folder` is where a run's results were moved: that run, and the folder that it wrote to. */
bool shelf_trace_back(const char *folder, struct run_id *run, char results[static PATH_MAX]);

/* The folder in which the roster of this `kind` has or would have a run's results. */
bool shelf_find(char folder[static PATH_MAX], const char *results, const char *kind,
                struct run_id run);

#endif
