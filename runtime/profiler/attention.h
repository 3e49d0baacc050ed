/* One word tells the hooks whether a rarely used feature needs to see each start of a timer. */
#ifndef RUNTIME_PROFILER_ATTENTION_H
#define RUNTIME_PROFILER_ATTENTION_H

#include <stdatomic.h>

enum attention {
    ATTENTION_SWITCHES = 1, /* something is, or once was, switched off */
    ATTENTION_GAUGES = 2,   /* gauges are read periodically */
};

extern atomic_uint attention_wanted __attribute__((visibility("hidden")));

/* The same word, for other libraries. */
extern atomic_uint profiler_attention __attribute__((visibility("default")));

#endif
