/* Turns the job's folder into one result, and delivers it. It holds one host's ranks at a time. */
#ifndef MPIRUN_GATHER_MERGE_H
#define MPIRUN_GATHER_MERGE_H

#include "mpirun/gather/roll.h"
#include "report/destination.h"

struct merge_request {
    const char *folder;
    const char *temporary; /* TMPDIR, or NULL */
    const struct destination *destination;
    bool has_ended_well; /* the job is known to have run to its end */
    bool lacks_repeats;  /* it was to run more often */
    /*
     * May be NULL. It has that many processes, on other hosts, each grow a node of the level: see
     * tree.h. Returns false if there is no point in asking again.
     */
    bool (*delegate)(void *context, size_t level, size_t width);
    void *context;
};

/*
 * Reports whatever ranks there are. `notes` gets all else, the failures too. A result that could
 * not be written is ROLL_FAILED.
 */
enum roll_verdict merge_and_deliver(const struct merge_request *request, struct strlist *notes);

#endif
