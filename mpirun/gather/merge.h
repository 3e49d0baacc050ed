/* Turns the job's folder into one result, and delivers it. */
#ifndef MPIRUN_GATHER_MERGE_H
#define MPIRUN_GATHER_MERGE_H

#include "mpirun/gather/roll.h"
#include "report/destination.h"

/*
 * Reports whatever ranks there are. `notes` gets all else, the failures too. A result that could
 * not be written is ROLL_FAILED.
 */
enum roll_verdict merge_and_deliver(const struct strlist *stores,
                                    const struct destination *destination, struct strlist *notes);

#endif
