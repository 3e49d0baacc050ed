/* Reads the job's folder (folder.h), one host at a time. */
#ifndef MPIRUN_GATHER_RAW_H
#define MPIRUN_GATHER_RAW_H

#include "result/result.h"

enum { RAW_NAMED_DAMAGES = 10 };

/*
 * For each host, by its first rank, and for each repeat, the folders that hold its ranks. Starts
 * zeroed but for `repeats`.
 */
struct raw_hosts {
    int repeats;
    struct strlist *folders;
    size_t count;
    struct keyset names;
};

static inline struct strlist *raw_folders(const struct raw_hosts *hosts, size_t host, int repeat)
{
    return &hosts->folders[host * (size_t)hosts->repeats + (size_t)repeat];
}

/* Adds the folders that one repeat has in these stores. */
int raw_list_hosts(struct raw_hosts *hosts, int repeat, const struct strlist *stores,
                   struct error *err);

/* The first folders of the host with that key, which is added if it is new; NULL without memory. */
struct strlist *raw_find_host(struct raw_hosts *hosts, const void *key, size_t size);

void raw_hosts_clear(struct raw_hosts *hosts);

/*
 * Appends a host's ranks to the result, in order, and adds up their shared counts. A rank without a
 * raw file comes from its records. A damaged file costs only its own rank, and adds to `damage`.
 */
int raw_read_host(struct result *result, const struct strlist *folders, struct strlist *damage,
                  struct error *err);

#endif
