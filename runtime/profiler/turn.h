/* One lock for the profiler's tables that TAU.h fills. No hook takes it. */
#ifndef RUNTIME_PROFILER_TURN_H
#define RUNTIME_PROFILER_TURN_H

#include <stdbool.h>

/* It shields the thread too. False in a signal handler that has interrupted a turn. */
bool turn_take(void);
void turn_end(void);

#endif
