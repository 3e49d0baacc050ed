/* likwid-perfscope's measurement: a timeline whose samples become curves. */
#ifndef PERFCTR_PERFSCOPE_WATCH_H
#define PERFCTR_PERFSCOPE_WATCH_H

#include "perfctr/measure/request.h"
#include "perfctr/perfscope/canvas.h"

struct watch_options {
    struct strlist metrics; /* parts of the names of those to show */
    double range;           /* the seconds to look back; 0 for all */
    const char *file;       /* with placeholders; NULL for the screen */
    bool dump_values, dump_commands;
    struct screen screen;
};

/* Measures and presents. Returns the tool's exit status. */
int watch_measure(struct measure_request request, const struct watch_options *options,
                  struct result *result);

#endif
