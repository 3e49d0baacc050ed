/* Writes the profile of a run. */
#ifndef PROFILE_PIN_OUTPUT_H
#define PROFILE_PIN_OUTPUT_H

#include "launch/roster.h"
#include "sampling/probes/run.h"

/* Starts zeroed. Clear `metadata` at the end. */
struct pin_output {
    char directory[PATH_MAX];
    struct roster roster;
    size_t callpath_depth;   /* 0 for no call paths */
    struct strlist metadata; /* keys and values, for each process */
};

/* From PROFILEDIR, TAU_CALLPATH, TAU_CALLPATH_DEPTH and the launcher's rank. Makes the folder, and
 * joins its run. */
int pin_output_prepare(struct pin_output *output, const struct launch *launch,
                       const struct choice *choice, struct strlist *notes, struct error *err);

/* The files profile.N.C.T, with a context C for each process. It may add to the run's notes. */
int pin_output_write(struct pin_output *output, struct probe_run *run, struct error *err);

#endif
