/* Names regions in the program, for select files and warnings. Call these shielded and aside. */
#ifndef PROFILE_LIBRARY_ROUTINES_H
#define PROFILE_LIBRARY_ROUTINES_H

#include "runtime/core/private.h"
#include "symbols/object.h"

/* Call it once, before any other thread can be here. */
void routines_start(void);

/*
 * If the program has a malloc() of its own, this looks up all routines of its file now. A hook in
 * that malloc() may come while it holds its lock, and so cannot allocate.
 */
void routines_prepare_for_allocator(void);

/* Its strings live for ever. The name is "" if it is not known. */
struct routine routines_describe(const struct region *region);

#endif
