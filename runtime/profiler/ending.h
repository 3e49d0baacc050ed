/* Every way in which a measured process ends, and the writing of its profile by another program. */
#ifndef RUNTIME_PROFILER_ENDING_H
#define RUNTIME_PROFILER_ENDING_H

#include "runtime/core/private.h"

/* Call it once the profiler has begun. From then on exit() ends the measurement. */
void ending_prepare(void);

/* For libTAU's destructor, which runs before or after the handlers of exit(). */
void ending_note_unloading(void);

/* The following allocate nothing, need little stack, and are safe in a signal handler. */

/* For whoever reads the record in this process. See profiler_listener. */
void ending_tell_listeners(enum live_ending ending, bool is_final);

/* Ends the measurement and has the profile written. True if that was done now, and went well. */
bool ending_finish(enum live_ending ending, int exit_status);

/* Has the profile so far written, and says whether that went well. */
bool ending_write_so_far(void);

/* Notes in the record, with the open functions up to now, that the process is about to end so. */
void ending_announce(enum live_ending ending, int exit_status);

/*
 * As ending_finish(). But a child that has measured nothing, as a shell's many, leaves its record
 * to its first ancestor.
 */
void ending_conclude(enum live_ending ending, int exit_status);

#endif
