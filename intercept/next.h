/* Finds the function that a preloaded one stands in front of. */
#ifndef INTERCEPT_NEXT_H
#define INTERCEPT_NEXT_H

/*
 * As dlsym(RTLD_NEXT), but it also looks into libraries that were opened privately, as Python's
 * extensions are. Such a library then stays loaded. NULL if no library has the symbol.
 */
void *next_symbol(const char *name);

/* The same for a function that the program has called. If there is none, it ends the process. */
void *next_required(const char *name);

#endif
