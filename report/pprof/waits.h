/* pprof -w. */
#ifndef REPORT_PPROF_WAITS_H
#define REPORT_PPROF_WAITS_H

#include "report/pprof/listing.h"

/* It fails if the source tells of no waits. */
int pprof_write_waits(struct pprof_source *source, const struct pprof_request *request, FILE *out,
                      struct error *err);

#endif
