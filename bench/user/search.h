/* Where users' kernels are: in the current folder, and then in ~/.likwid/bench/ARCHITECTURE. */
#ifndef BENCH_USER_SEARCH_H
#define BENCH_USER_SEARCH_H

#include "base/strlist.h"

/*
 * The file of a kernel's name, to be freed, or NULL. A name with a slash or the suffix .ptt is the
 * path itself. `home` may be NULL.
 */
char *search_kernel_file(const char *name, const char *home);

/* Adds the paths of all, without those that an earlier one of the same name hides. */
void search_kernel_files(struct strlist *paths, const char *home);

#endif
