/* The hosts of a job: what each offers, and how many ranks it gets. */
#ifndef MPIRUN_MAP_HOSTS_H
#define MPIRUN_MAP_HOSTS_H

#include "base/error.h"
#include "base/keyset.h"

#include <limits.h>
#include <stdbool.h>

enum { HOSTS_LIMIT = 1 << 20, RANKS_LIMIT = 1 << 24 };

/* What a host's layout holds: see struct layout. */
struct room {
    size_t ranks, wanted;
    size_t cpus;
    const char *shortage; /* borrowed */
};

struct job_host {
    char *name;
    bool local;   /* it is this machine */
    size_t slots; /* the most ranks that its list allows; 0: no limit */
    bool bare;    /* it has been listed once, without a count */
    size_t cpus;  /* what Slurm allocated here; 0 if unknown */
    size_t tasks; /* the ranks that Slurm would start here; 0 if unknown */
    struct room room;
    size_t ranks;
};

/* Starts zeroed. Ranks are numbered through the hosts in this order. */
struct hosts {
    struct job_host *items;
    size_t count;
    bool truncated; /* the list had more */
    struct keyset index;
    char own_name[HOST_NAME_MAX + 1];
};

/*
 * Adds a host, or more slots to one that is listed already, and returns it. With 0 `slots` it has
 * no limit, unless it is listed again: then each mention is a slot.
 */
struct job_host *hosts_add(struct hosts *hosts, const char *name, size_t slots, struct error *err);

/* This machine's name, without its domain. */
const char *hosts_own_name(struct hosts *hosts);

/* NULL if it is not listed. */
struct job_host *hosts_find(struct hosts *hosts, const char *name);

/* Unless a host is `local` already, resolves the names until one is this machine's. */
void hosts_recognise_alias(struct hosts *hosts);

/* Drops all but the first `count`. Nothing is added afterwards. */
void hosts_truncate(struct hosts *hosts, size_t count);

void hosts_clear(struct hosts *hosts);

#endif
