/* A command that starts an MPI job: likwid-analyze goes before each of its programs. */
#ifndef ANALYZE_LAUNCHER_H
#define ANALYZE_LAUNCHER_H

#include "base/strlist.h"

bool launcher_is_known(const char *name);

/* Adds the command's words to `words`, with those of `prefix` before each program. */
int launcher_insert(struct strlist *words, char *const *command, const struct strlist *prefix,
                    struct error *err);

#endif
