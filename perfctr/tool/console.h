/* What the measuring commands share in their dealings with the user. */
#ifndef PERFCTR_TOOL_CONSOLE_H
#define PERFCTR_TOOL_CONSOLE_H

#include "base/strlist.h"
#include "topology/topology.h"

#include <stdio.h>

/*
 * The CPUs of -c or -C, or all usable ones if both are NULL. Notes go straight to stderr.
 */
int console_select_cpus(const struct topology *topology, const char *measured, const char *pinned,
                        struct cpulist *cpus, struct error *err);

/* Prints the notes from `*shown` on, and leaves them in the list for the run file. */
void console_show_notes(const struct strlist *notes, size_t *shown);

/* A closed pipe or a file size limit then makes a write fail, and does not end the run. */
void console_survive_failed_writes(void);

#endif
