/* The level at which code was compiled, from the flags that the compiler recorded. */
#ifndef SYMBOLS_OPTIMISATION_H
#define SYMBOLS_OPTIMISATION_H

#include "symbols/object.h"

enum { OPTIMISATION_SIZE = 16 };

/* Gives "" if that is not known. */
void optimisation_at(struct object *object, uint64_t address, char level[static OPTIMISATION_SIZE]);

#endif
