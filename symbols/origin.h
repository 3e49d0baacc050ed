/* Tells the user's own source files from those of the compiler and of installed libraries. */
#ifndef SYMBOLS_ORIGIN_H
#define SYMBOLS_ORIGIN_H

#include <stdbool.h>

/*
 * `compiled` is the file that the compiler was given, or NULL. Besides the system's and the
 * toolchains' folders, any PREFIX/include is a library's, unless `compiled` lies under PREFIX too.
 */
bool origin_is_library(const char *file, const char *compiled);

#endif
