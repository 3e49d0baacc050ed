/* The formats that TAU_TRACE_FORMAT names. */
#ifndef TRACE_FORMAT_H
#define TRACE_FORMAT_H

#include "base/error.h"

struct trace_format {
    const char *converter; /* the installed command that writes it */
    const char *file;      /* what that makes in TRACEDIR */
};

/* The default for NULL. An error names the formats that this build has. */
const struct trace_format *trace_format(const char *name, struct error *err);

#endif
