/* Warnings from inside the program: one line on stderr each. They leave errno alone. */
#ifndef RUNTIME_CORE_WARN_H
#define RUNTIME_CORE_WARN_H

#include "runtime/core/private.h"

void warn_user(const char *format, ...) PRINTF_LIKE(1);

enum misuse { MISUSE_STOP, MISUSE_RESET_UNKNOWN, MISUSE_RESET_RUNNING, MISUSE_WORK };

/* Names the region, once for each kind of misuse. Takes NULL. */
void warn_misuse(struct region *region, enum misuse misuse);

/* Says once, without allocating, that something could not be measured for lack of memory. */
void warn_of_short_memory(void);
bool warn_was_memory_short(void);

#endif
