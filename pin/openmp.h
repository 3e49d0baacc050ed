/* The variables that put OpenMP thread i on entry i of a CPU list. It needs libc alone. */
#ifndef PIN_OPENMP_H
#define PIN_OPENMP_H

#include "base/strlist.h"
#include "topology/cpulist.h"

/* An environment string ends at 128 kB, which OMP_PLACES would pass. */
enum { OPENMP_MOST_PLACES = 16384 };

/* The size of the outermost team that this value of OMP_NUM_THREADS asks for, or 0. */
size_t openmp_team_size(const char *setting);

/*
 * Adds the `changes` that the environment needs, as NAME=VALUE or, for a removal, NAME. It notes
 * the user's settings that are lost. -1 if out of memory.
 */
int openmp_place(const struct cpulist *cpus, char *const *environment, struct strlist *changes,
                 struct strlist *notes);

#endif
