/* Keeps the profiler's own work apart from the program's. See also profiler.h. */
#ifndef RUNTIME_PROFILER_SHIELD_H
#define RUNTIME_PROFILER_SHIELD_H

#include <stdbool.h>
#include <stdint.h>

bool shield_is_up(void);

/* Before a jump to that function: lowers the shield if the jump leaves it. True if it stays up. */
bool shield_outlasts_jump(uintptr_t stack_pointer);

#endif
