/*
 * The inlined calls within one routine's entry in the debugging data. libdw's dwarf_getscopes()
 * searches the whole compilation for each address, and misses GCC's OpenMP regions.
 */
#ifndef SYMBOLS_SCOPES_H
#define SYMBOLS_SCOPES_H

#include "symbols/debugging.h"

struct inlined_call {
    Dwarf_Die die;
    size_t first_range, range_count;
    size_t after; /* the first call in the list that is not within this one */
    /* The callee's name and the caller's place, for a user of the list to remember. */
    const char *name, *file;
    int line;
};

struct inlined_calls;

/* NULL if memory is short, or if the entry is zeroed. */
struct inlined_calls *inlined_calls_read(Dwarf_Die *routine);
void inlined_calls_free(struct inlined_calls *list);

/* The call that holds `address`, directly within `outer` or with NULL the routine; or NULL. */
struct inlined_call *inlined_call_at(struct inlined_calls *list, const struct inlined_call *outer,
                                     uint64_t address);

#endif
