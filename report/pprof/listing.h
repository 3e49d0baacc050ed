/* What pprof prints for one metric. */
#ifndef REPORT_PPROF_LISTING_H
#define REPORT_PPROF_LISTING_H

#include "report/pprof/source.h"
#include "report/pprof/tables.h"

struct pprof_request {
    struct pprof_style style; /* its `is_time` follows from the metric */
    bool summary_only, keep_locations, names_only, dump, waits;
    struct keyset nodes; /* of int; empty for all */
};

int pprof_write_listing(struct pprof_source *source, const struct pprof_metric *metric,
                        const struct pprof_request *request, FILE *out, struct error *err);

#endif
