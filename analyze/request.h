/* What the user has asked of likwid-analyze. */
#ifndef ANALYZE_REQUEST_H
#define ANALYZE_REQUEST_H

#include "base/strlist.h"

/* What is zeroed is not wanted. */
struct analysis_request {
    struct strlist outputs;
    const char *save, *ceilings;
    bool with_source;
    double skip; /* seconds of start-up */
    const char *record_dir;
};

#endif
