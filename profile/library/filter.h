/* Applies TAU_SELECT_FILE, and the selections that programs and libraries were built with. */
#ifndef PROFILE_LIBRARY_FILTER_H
#define PROFILE_LIBRARY_FILTER_H

#include "runtime/profiler/settings.h"

/* Applies the file that this variable names. One that cannot be read gets a note. */
void filter_add_file(const char *variable, const char *path);

/* Call it once, before any other thread can be here. */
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
