/* What the two converters' command lines share. */
#ifndef TRACE_MERGE_OPERANDS_H
#define TRACE_MERGE_OPERANDS_H

#include <stdlib.h>

#define OPERANDS_PROGRAM_HELP "a copy of the traced program, if that has been rebuilt or moved"

/* Without any, they are TRACEDIR, or else the current folder; `room` then holds that list. */
static inline char **operands_or_default(char **operands, char *room[static 2])
{
    char *directory = getenv("TRACEDIR");
    room[0] = directory && *directory ? directory : ".";
    room[1] = NULL;
    return *operands ? operands : room;
}

#endif
