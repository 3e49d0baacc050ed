/* Finds the direct calls in x86-64 and AArch64 machine code. */
#ifndef SYMBOLS_BRANCHES_H
#define SYMBOLS_BRANCHES_H

#include "base/keyset.h"
#include "symbols/code/instruction.h"
#include "symbols/object.h"

/* A call, or a jump that ends a routine. */
struct branch {
    uint64_t address;
    long routine;       /* the number of the routine that it reaches, or -1 for an import */
    const char *import; /* the symbol that it reaches in a shared library */
};

struct branch_finder {
    struct object *object;
    const struct decoder *decoder; /* if NULL, no branches are found */
    struct error missing;          /* why it is NULL */
    struct keyset slots;           /* the addresses that the loader fills in */
    struct linked_symbol *symbols; /* one for each slot */
    size_t symbol_count;
};

int branch_finder_start(struct branch_finder *finder, struct object *object, struct error *err);
void branch_finder_clear(struct branch_finder *finder);

/* Appends the branches of a routine, with ARRAY_APPEND. */
int branches_find(const struct branch_finder *finder, const struct routine *routine,
                  struct branch **branches, size_t *count, struct error *err);

#endif
