/* What the two converters' command lines share. */
#ifndef TRACE_MERGE_OPERANDS_H
#define TRACE_MERGE_OPERANDS_H

#include <stdlib.h>

/* Without any, they are TRACEDIR, or else the current folder. */
static inline char **operands_or_default(char **operands)
{
    static char *fallback[2];
    char *directory = getenv("TRACEDIR");
    fallback[0] = directory && *directory ? directory : ".";
    return *operands ? operands : fallback;
}

#endif
