#ifndef RUNTIME_PROFILER_FLAG_H
#define RUNTIME_PROFILER_FLAG_H

#include <stdbool.h>
#include <strings.h>

/* The value of one of TAU's yes-or-no variables. */
static inline bool flag_is_on(const char *value)
{
    return strcasecmp(value, "1") == 0 || strcasecmp(value, "on") == 0 ||
           strcasecmp(value, "yes") == 0 || strcasecmp(value, "true") == 0;
}

#endif
