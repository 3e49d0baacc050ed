/* The call stack of a sample. */
#ifndef SAMPLING_STACKS_H
#define SAMPLING_STACKS_H

#include "sampling/feed.h"
#include "symbols/resolver.h"

enum { STACKS_MOST_FRAMES = 128 };

/* Starts zeroed. */
struct stacks {
    struct resolver resolver;
    struct unwinder unwinder;
    struct object *vdso;
    bool vdso_tried;
};

enum stack_end {
    STACK_WHOLE,
    STACK_AT_CAPACITY,
    STACK_BROKEN, /* at the end of the copy, or in code that does not describe its frames */
};

/*
 * Fills in at most `capacity` frames, the innermost first, and returns how many. A caller's site is
 * within its call instruction.
 */
size_t stacks_walk(struct stacks *stacks, struct spaces *spaces, const struct sample *sample,
                   struct site *frames, size_t capacity, enum stack_end *end);

void stacks_clear(struct stacks *stacks);

#endif
