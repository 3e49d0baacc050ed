/* Where in the source an OpenMP construct is, whose body the compiler has made a routine. */
#ifndef SYMBOLS_OUTLINED_H
#define SYMBOLS_OUTLINED_H

#include "symbols/object.h"

/*
 * `address` is the entry of such a routine, or any other instruction. Returns the name of the
 * routine whose source holds it, to be freed; NULL if that is not known. Without a file and line,
 * the name ends in the compiler's suffix, which tells a routine's constructs apart.
 */
char *outlined_place(struct object *object, uint64_t address, const char **file, int *line);

#endif
