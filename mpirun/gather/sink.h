/* Takes a job's ranks one at a time to their destination: the run file, and tables or timelines. */
#ifndef MPIRUN_GATHER_SINK_H
#define MPIRUN_GATHER_SINK_H

#include "base/output.h"
#include "report/destination.h"
#include "result/runfile.h"

struct sink {
    const struct destination *destination;
    const struct result *result;
    struct view view;
    bool has_begun;
    struct output saved, timeline_file;
    struct runfile_writer writer;
    FILE *timelines;      /* where they go, if they are shown in place of tables */
    struct error failure; /* of a file that the rest can do without; else the message is "" */
};

/* It borrows both. */
static inline struct sink sink_new(const struct destination *destination,
                                   const struct result *result)
{
    return (struct sink){destination, result, view_new(result, destination->view.tree)};
}

/* The tables then come from this summary, and the sink writes no run file. It borrows it. */
int sink_add_summary(struct sink *sink, const struct summary *summary, struct error *err);

/* The rank may be dropped afterwards. */
int sink_add_rank(struct sink *sink, const struct result_rank *rank, struct error *err);

/* Writes all that is left, unless nothing was added. */
int sink_finish(struct sink *sink, struct strlist *notes, struct error *err);

void sink_clear(struct sink *sink);

#endif
