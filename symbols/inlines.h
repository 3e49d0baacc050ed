/* The chain of inlined calls that led to an instruction, and the user's own line in it. */
#ifndef SYMBOLS_INLINES_H
#define SYMBOLS_INLINES_H

#include "symbols/object.h"

/* Its strings live as long as the object. Equal files of one object are equal pointers. */
struct source_frame {
    const char *name; /* the routine, spelled as in struct routine */
    const char *file; /* NULL if unknown */
    int line;         /* where it calls the next frame; in the last frame, the instruction's own */
};

enum { INLINE_CHAIN_LONGEST = 64 };

struct inline_chain {
    size_t count;
    /* The last frame with a line in the user's own source (see symbols/origin.h); else 0. */
    size_t own;
    size_t first_own; /* the first such frame; else 0 */
    /* First the routine that the symbol table has, then what was inlined into it, and so on. */
    struct source_frame frames[INLINE_CHAIN_LONGEST];
};

/*
 * False if no routine holds `address`. Without debugging data there is one frame, with no file.
 * A longer chain than fits loses its end. Only that routine's debugging data is read.
 */
bool inline_chain_at(struct object *object, uint64_t address, struct inline_chain *chain);

#endif
