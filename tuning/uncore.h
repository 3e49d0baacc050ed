/* A socket's uncore clock, through the kernel's intel_uncore_frequency. Clocks are in kHz. */
#ifndef TUNING_UNCORE_H
#define TUNING_UNCORE_H

#include "base/strlist.h"
#include "topology/topology.h"

enum uncore_clock { UNCORE_CURRENT, UNCORE_MIN, UNCORE_MAX };

/* As a limit: the one that the machine started with. */
enum { UNCORE_INITIAL = -1 };

/* Starts zeroed. */
struct uncore {
    int socket, cpu;        /* one of its CPUs */
    struct strlist dies;    /* the folders that take the limits */
    struct strlist domains; /* the finer folders of newer processors */
};

/* Fails if the socket has no such control. Clear it also then. */
int uncore_open(struct uncore *uncore, const struct topology *topology, int socket,
                struct error *err);
void uncore_clear(struct uncore *uncore);

/* The widest limit of its dies, or the first one's current clock; or -1. */
long uncore_clock(const struct uncore *uncore, enum uncore_clock which, struct error *err);

/* The widest limit that its dies started with, or -1. */
long uncore_initial(const struct uncore *uncore, enum uncore_clock which, struct error *err);

/* Fails if uncore_set_limit() would be refused, or would set another clock. */
int uncore_check_limit(const struct uncore *uncore, enum uncore_clock which, long khz,
                       struct error *err);

/* `which` is UNCORE_MIN or UNCORE_MAX. */
int uncore_set_limit(const struct uncore *uncore, enum uncore_clock which, long khz,
                     struct error *err);

#endif
