/* Pins a command's threads to a list of CPUs: docs/pinning.md. */
#ifndef PIN_PLACEMENT_H
#define PIN_PLACEMENT_H

#include "launch/launch.h"
#include "topology/binding.h"

struct placement {
    const char *skip_mask; /* hexadecimal, as the user typed it; or NULL */
    enum memory_policy memory;
    bool quiet; /* the command does not say where its threads go */
};

/* Fails if placement_apply() would refuse this skip mask. */
int placement_check_skip_mask(const char *mask, struct error *err);

/*
 * Once for each launch: gives it its affinity mask, memory policy, variables and preload library. A
 * smaller OMP_NUM_THREADS in the launch's environment cuts `cpus`. `topology` must outlive the
 * launch, and is refused if it is only a description.
 */
int placement_apply(const struct placement *placement, const struct topology *topology,
                    struct cpulist *cpus, struct launch *launch, struct strlist *notes,
                    struct error *err);

#endif
