/* The loop that an instruction is in: its place in the user's source, and its work. */
#ifndef SYMBOLS_LOOPS_H
#define SYMBOLS_LOOPS_H

#include "base/keyset.h"
#include "symbols/code/instruction.h"
#include "symbols/object.h"
#include "symbols/optimisation.h"

/*
 * A loop of the machine code. Its strings live as long as the object. The versions that a compiler
 * makes of one source loop have the same routine, file and line.
 */
struct machine_loop {
    const char *routine; /* which may have been inlined */
    const char *file;    /* NULL without debugging data */
    int line, last_line;
    uint64_t offset;  /* of its head in the routine if there is no file; else 0 */
    struct work work; /* of one iteration, without the loops within */
    uint32_t calls;
    bool has_paths; /* an iteration may skip some of that work */
    bool is_innermost;
    char optimisation[OPTIMISATION_SIZE]; /* such as "-O2"; "" if the compiler does not tell */
};

/* Starts zeroed but for `scalable_bits`. It decodes each routine that it is asked about, once. */
struct loop_finder {
    unsigned scalable_bits; /* the width of SVE's vectors: a multiple of 128 */
    struct machine_loop *loops;
    size_t loop_count;
    struct error missing; /* why some code could not be decoded, if it has a message */
    bool failed;          /* memory was short */
    struct keyset routine_keys;
    struct decoded_routine *routines;
    size_t routine_count;
};

/* The number in `loops` of the innermost loop that holds `address`, or -1. */
long loop_finder_at(struct loop_finder *finder, struct object *object, uint64_t address);

void loop_finder_clear(struct loop_finder *finder);

#endif
