/* The work of likwid-report and paraprof, once the command line is understood. */
#ifndef REPORT_COMMAND_REQUEST_H
#define REPORT_COMMAND_REQUEST_H

#include "report/compare/gate.h"
#include "report/destination.h"

struct report_request {
    char **paths; /* the inputs, ending with NULL */
    struct destination destination;
    bool findings_only, with_source, weak_scaling;
    struct strlist source_folders;
    bool gated; /* for a comparison */
    struct gate gate;
};

/* Writes the report that the suffix of the output asks for, or prints the tables. */
int request_report(struct report_request *request, struct strlist *notes, struct error *err);

/* Compares the two inputs. What fails the gate is added to `failures`. */
int request_comparison(struct report_request *request, struct strlist *failures,
                       struct strlist *notes, struct error *err);

#endif
