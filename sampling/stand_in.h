/*
 * A live record for a process that keeps none itself, so that its samples are found and read like
 * any others. It has the root of the main thread, and nothing else that is measured.
 */
#ifndef SAMPLING_STAND_IN_H
#define SAMPLING_STAND_IN_H

#include "launch/roster.h"
#include "result/live/format.h"

#include <sys/types.h>

/* Starts zeroed. */
struct stand_in {
    struct stand_in_image *image;
    int fd;
};

/*
 * Creates it in `folder`, writes its name to `path`, and signs the roster with it. `metadata` has
 * keys and values in turn.
 */
int stand_in_create(struct stand_in *record, char path[static PATH_MAX], const char *folder,
                    struct roster *roster, pid_t pid, const struct strlist *metadata,
                    struct error *err);

/* How long the main thread has lived so far. */
void stand_in_set_lifetime(struct stand_in *record, uint64_t nanoseconds);

/* The process has ended, or is no longer watched. The status may be LIVE_NONE. */
void stand_in_close(struct stand_in *record, int exit_status);

#endif
