/* Turns what a job's ranks have left into its one verdict. */
#ifndef ANALYZE_DELIVERY_H
#define ANALYZE_DELIVERY_H

#include "analyze/request.h"

#include <stdio.h>

/* Before the job. Only one rank need try whether the files can be written. */
int delivery_check(const struct analysis_request *request, char *const *command, bool tries_files,
                   struct error *err);

/*
 * Prints the verdict on `out`, and writes the files that were asked for. A failure keeps none of
 * the others from being tried.
 */
int delivery_make(const struct analysis_request *request, const char *workspace, FILE *out,
                  struct strlist *notes, struct error *err);

#endif
