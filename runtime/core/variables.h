/* With the LIKWID_* variables alone, a program stands in for the launcher, through the plug-in. */
#ifndef RUNTIME_CORE_VARIABLES_H
#define RUNTIME_CORE_VARIABLES_H

#include "runtime/core/environment.h"
#include "runtime/plugin/plugin.h"

/* All of these need the lock and a large stack. */

const struct plugin *variables_plugin(struct error *err);

/* Returns the folder that has the brief and is to have the records, or NULL. */
const char *variables_prepare(const struct environment *variables, unsigned round,
                              struct error *err);

/* Once the process has its record, or has failed to make one. */
void variables_sign(void);

/* In a forked child: the folder stays its parent's. */
void variables_disown(void);

/* Writes a file or fills totals, and warns if it cannot. Returns 0 or a negative errno value. */
int variables_export(struct marker_export request);

/* Brings the result file up to date. It does nothing under a launcher. */
void variables_deliver(bool is_ending);

/*
 * For an INIT: whether the round is over. It is if a CLOSE has come before, and the program has
 * since read or removed the result file, or changed a variable. Else the totals go on.
 */
bool variables_reopen(void);
void variables_note_reading(const char *path);

/* After the last delivery of a round. */
void variables_forget(void);

/* Those that the round has begun with, or NULL. They last for ever, and need no lock. */
const struct environment *variables_of_round(void);

#endif
