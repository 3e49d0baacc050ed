/* Where in the program an MPI function is called. */
#ifndef INTERCEPT_MPI_SITES_H
#define INTERCEPT_MPI_SITES_H

#include "intercept/mpi/entrance.h"
#include "result/waits/format.h"
#include "runtime/core/hints.h"
#include "runtime/profiler/profiler.h"

#include <stdatomic.h>

enum { SITE_SIZE_CLASSES = 8, SPOT_BITS = 14 };

/* It lives for ever. */
struct site {
    struct region *region; /* names it */
    struct region *timer;  /* that region with TAU_CALLSITE, and else the function's own */

    /* The tally's (tally.h). */
    struct live_site *totals;
    int32_t number;
    struct live_specimens *specimens;
    uint64_t highest_lot;
    struct {
        uint32_t size_class;
        uint64_t ticks;
    } quickest[SITE_SIZE_CLASSES];
};

/* A return address. In the program it has a spot for each function that is called from there. */
struct spot {
    _Atomic uintptr_t address;  /* set last; 0 while the spot is free */
    const struct region *timer; /* NULL in a binding */
    const struct region *code;
    /* In a binding: from the stack pointer to the next, and to the next return address. */
    uint32_t frame_size, return_offset;
    atomic_bool is_regular; /* those two have always held */
    struct site site;
};

extern HIDDEN struct spot spots[1 << SPOT_BITS];

static inline size_t spot_home(uintptr_t address)
{
    return address * 0x9e3779b97f4a7c15U >> (64 - SPOT_BITS);
}

/* A return address may lie on the next line. */
static inline uintptr_t spot_call(uintptr_t address)
{
    return address - 1;
}

/* Code that was unloaded has lost its key. */
static inline bool spot_is_loaded(const struct spot *spot, uintptr_t address)
{
    return spot->code->key == spot_call(address);
}

/* The rare cases of site_of(). */
struct site *site_search(struct region *timer, struct caller caller);

/*
 * The site of the nearest caller that is not one of MPI's language bindings. `timer` is the called
 * function's. NULL if it cannot be found, or there are too many. It is thread-safe.
 */
ALWAYS_INLINE struct site *site_of(struct region *timer, struct caller caller)
{
    struct spot *spot = &spots[spot_home(caller.address)];
    return LIKELY(atomic_load_explicit(&spot->address, memory_order_acquire) == caller.address &&
                  timer && spot->timer == timer && spot_is_loaded(spot, caller.address))
               ? &spot->site
               : site_search(timer, caller);
}

#endif
