/* Tells the user's own source files from those of the compiler and of installed libraries. */
#ifndef SYMBOLS_ORIGIN_H
#define SYMBOLS_ORIGIN_H

#include <stdbool.h>

/*
 * `compiled` is the file that the compiler was given, or NULL. Besides the system's and the
 * toolchains' folders, any PREFIX/include is a library's, unless `compiled` lies under PREFIX too.
 */
bool origin_is_library(const char *file, const char *compiled);

/*
 * Whether the file is named like a source of the C library or of GCC's runtimes. A user's own file
 * can be too, so this decides only about files that are not on this machine.
 */
bool origin_looks_like_runtime(const char *file);

#endif
