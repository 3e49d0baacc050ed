/* All that liblikwid takes from the environment. */
#ifndef RUNTIME_CORE_ENVIRONMENT_H
#define RUNTIME_CORE_ENVIRONMENT_H

#include "perfctr/regions/brief.h"

#include <stdlib.h>
#include <string.h>

/* "PID-NANOSECONDS": the first program that was loaded with LIKWID's variables, and when. */
#define LOADED_VARIABLE "CORESCOPE_LOADED"

/* Each text may be NULL. */
struct environment {
    const char *records, *spare_brief; /* a launcher's */
    bool wants_functions;
    const char *events, *threads, *result_file; /* all three, or no file */
    const char *first_loaded;
};

/* It is read at each attempt to start, since programs set LIKWID's variables themselves. */
static inline struct environment environment_read(void)
{
    const char *functions = getenv(BRIEF_FUNCTIONS_VARIABLE);
    struct environment found = {.records = secure_getenv(BRIEF_FOLDER_VARIABLE),
                                .spare_brief = secure_getenv(BRIEF_SPARE_VARIABLE),
                                .events = getenv("LIKWID_EVENTS"),
                                .threads = getenv("LIKWID_THREADS"),
                                .first_loaded = getenv(LOADED_VARIABLE)};
    found.wants_functions = found.records && functions && strcmp(functions, "1") == 0;
    found.result_file = found.events && found.threads ? getenv("LIKWID_FILEPATH") : NULL;
    return found;
}

#endif
