/* Event names that only libpfm4 knows. The first call loads it, which takes about 2 ms. */
#ifndef PERFCTR_EVENTS_LIBPFM_H
#define PERFCTR_EVENTS_LIBPFM_H

#include "base/strlist.h"

#include <stdint.h>

struct libpfm_event {
    char model[48]; /* libpfm4's name for the PMU */
    bool core;      /* of a core, not of the uncore or of the kernel's generic events */
    bool detected;  /* libpfm4 takes this machine to have that PMU */
    uint32_t type;
    uint64_t config, config1;
};

/* Why the library could not be loaded, or NULL. Without it, the functions below find nothing. */
const char *libpfm_failure(void);

/* Encodes [MODEL::]EVENT[:MASK]..., for any model that the library has tables for. */
bool libpfm_encode(const char *name, struct libpfm_event *event);

/* Whether [MODEL::]EVENT has this unit mask. A modifier, such as "i", is none. */
bool libpfm_has_mask(const char *event, const char *mask);

/* Adds the events of a model, as EVENT or EVENT:MASK; of the detected cores for NULL. */
void libpfm_list(const char *model, struct strlist *names);

#endif
