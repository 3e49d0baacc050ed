#ifndef TRACE_MERGE_OTF2_DEFINITIONS_H
#define TRACE_MERGE_OTF2_DEFINITIONS_H

#include "trace/merge/trace.h"

#include <otf2/otf2.h>

/* Locations are the streams, and then an empty one for each rank that was not traced. */
struct otf2_layout {
    uint64_t *rank_locations;
    uint64_t *event_counts; /* for each location */
    size_t location_count;
    int64_t origin, length; /* nanoseconds */
};

/* Regions, metrics and communicators have their positions in the trace as references. */
void otf2_define(OTF2_GlobalDefWriter *writer, const struct trace *trace,
                 const struct otf2_layout *layout);

#endif
