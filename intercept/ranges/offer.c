/*
 * Kokkos and NVTX load a tool only if a variable names it. This answers their question with libTAU,
 * so that the environment, and with it the program's output and children, stay as they are.
 */
#include "pin/preload/interpose.h"
#include "runtime/profiler/profiler.h"
#include "symbols/loaded.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KOKKOS_OLD "KOKKOS_PROFILE_LIBRARY"
#define KOKKOS_NEW "KOKKOS_TOOLS_LIBS"

RUNS_EARLY static const char *after(const char *text, const char *start)
{
    while (*start && *text == *start)
        text++, start++;
    return *start ? NULL : text;
}

RUNS_EARLY static char *find(const char *name)
{
    for (char **entry = environ; entry && *entry && *name; entry++) {
        const char *rest = after(*entry, name);
        if (rest && *rest == '=')
            return (char *)rest + 1;
    }
    return NULL;
}

static char *offer(const char *name, const void *caller)
{
    Dl_info own;
    /* The user's own tool stands. A Kokkos that knows the new variable warns of the old one. */
    bool is_wanted = strcmp(name, "NVTX_INJECTION64_PATH") == 0 ||
                     (strcmp(name, KOKKOS_NEW) == 0 && !find(KOKKOS_OLD)) ||
                     (strcmp(name, KOKKOS_OLD) == 0 && !find(KOKKOS_NEW) &&
                      !loaded_has_text(caller, KOKKOS_NEW));
    return is_wanted && profiler_is_measuring() && dladdr(offer, &own) ? (char *)own.dli_fname
                                                                       : NULL;
}

RUNS_EARLY INTERPOSED char *getenv(const char *name)
{
    char *value = find(name);
    if (value || !(after(name, "KOKKOS_") || after(name, "NVTX_")))
        return value;
    return offer(name, __builtin_return_address(0));
}
