/* Keeps the profiler's own work apart from the program's. See also profiler.h. */
#ifndef RUNTIME_PROFILER_SHIELD_H
#define RUNTIME_PROFILER_SHIELD_H

#include <stdbool.h>

/* Whether the calling thread is between profiler_shield() and profiler_unshield(). */
bool shield_is_up(void);

/*
 * Between these two calls, which nest, a write of the calling thread beyond the program's limit on
 * file size only fails, and raises no SIGXFSZ. The second takes what the first returned.
 */
bool shield_mute_size_limit(void);
void shield_unmute_size_limit(bool muted);

#endif
