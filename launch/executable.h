/* What an executable asks of the loader. A script, or an unreadable file, asks nothing. */
#ifndef LAUNCH_EXECUTABLE_H
#define LAUNCH_EXECUTABLE_H

#include "base/strlist.h"

/* Whether it is a statically linked program, into which nothing can be preloaded. */
bool executable_is_static(const char *path);

/* Adds the names of the libraries that it is linked with: its DT_NEEDED entries. */
void executable_list_needed(const char *path, struct strlist *names);

/* Adds the paths of all libraries that the loader would give it, as ldd lists them. */
int executable_list_loaded(struct strlist *paths, const char *program, struct error *err);

#endif
