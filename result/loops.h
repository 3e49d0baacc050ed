/*
 * The sampled loops of a process, as its metadata keeps them. docs/formats.md has the form. A rank
 * has one such text for each of its processes, under keys that start with LOOPS_KEY.
 */
#ifndef RESULT_LOOPS_H
#define RESULT_LOOPS_H

#include "base/text.h"

#define LOOPS_KEY "Sampled Loops"

/* Each loop of the machine code is a list of these texts, and then of these numbers. */
enum loop_text { LOOP_ROUTINE, LOOP_FILE, LOOP_OPTIMISATION, LOOP_TEXT_COUNT };

enum loop_number {
    LOOP_AMOUNT, /* of its own samples: seconds, or counts of the sampled event */
    LOOP_LINE,
    LOOP_LAST_LINE,
    LOOP_OFFSET,
    LOOP_IS_INNERMOST,
    LOOP_HAS_PATHS,
    LOOP_VECTOR_SHARE, /* this and the rest may be null */
    LOOP_VECTOR_BITS,
    LOOP_CPU_VECTOR_BITS,
    LOOP_FLOPS, /* from here on, of one iteration */
    LOOP_BYTES_LOADED,
    LOOP_BYTES_STORED,
    LOOP_DIVIDES,
    LOOP_SQUARE_ROOTS,
    LOOP_GATHERS,
    LOOP_CALLS,
    /* These may be left out. */
    LOOP_ARRAY_ACCESSES, /* loads and stores, but for those of single variables */
    LOOP_IS_INDIRECT,    /* it loads an index */
    LOOP_IS_RECURRENCE,
    LOOP_ATOMICS,
    LOOP_NUMBER_COUNT
};

static inline bool loops_is_key(const char *key)
{
    return text_starts_with(key, LOOPS_KEY);
}

#endif
