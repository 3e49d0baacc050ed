#ifndef SAMPLING_PROBES_LIBRARIES_H
#define SAMPLING_PROBES_LIBRARIES_H

#include "base/strlist.h"

/* Adds the paths of the libraries that the loader would give a program, as ldd lists them. */
int libraries_list(struct strlist *paths, const char *program, struct error *err);

#endif
