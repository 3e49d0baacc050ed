/* Applies TAU_SELECT_FILE, and the selections that programs and libraries were built with. */
#ifndef RUNTIME_PROFILER_FILTER_H
#define RUNTIME_PROFILER_FILTER_H

#include "runtime/core/private.h"

enum verdict {
    VERDICT_EXCLUDED,
    VERDICT_ADMITTED,
    VERDICT_NAMED, /* by an include list */
};

void filter_start(void);

/* Without a selection this costs nothing. With one it looks up the function's name. */
enum verdict filter_judge(const struct region *region);

/* What a timer or function is called, to be freed; NULL if memory is short. */
char *filter_name_of(const struct region *region);

/*
 * Called by the code that the compiler wrappers add. It applies to the program or library that
 * holds `text`: to the source with this base name, or to all for "".
 */
EXPORTED void Tau_add_selection(const char *text, const char *source);

#endif
