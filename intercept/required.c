#include "intercept/next.h"
#include "runtime/profiler/profiler.h"

#include <unistd.h>

void *next_required(const char *name)
{
    int saved = profiler_shield();
    void *function = next_symbol(name);
    if (!function) {
        /* Without our wrapper, the loader would have ended the program in the same way. */
        profiler_note("undefined symbol: %s", name);
        _exit(127);
    }
    profiler_unshield(saved);
    return function;
}
