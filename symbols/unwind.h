/* Steps from a routine to its caller in a copy of a stack, by the call frame information. */
#ifndef SYMBOLS_UNWIND_H
#define SYMBOLS_UNWIND_H

#include "base/keyset.h"
#include "symbols/object.h"

/* DWARF's numbers. */
#ifdef __aarch64__
enum { UNWIND_STACK_POINTER = 31, UNWIND_REGISTERS = 32 };
#else
enum { UNWIND_STACK_POINTER = 7, UNWIND_REGISTERS = 17 };
#endif

struct unwind_state {
    uint64_t pc;
    bool interrupted;  /* `pc` is the next instruction itself, and not a return address */
    bool is_outermost; /* set by a step that fails because the routine has no caller */
    uint64_t registers[UNWIND_REGISTERS];
    uint64_t stack_address;
    const unsigned char *stack;
    size_t stack_size;
};

/* Remembers the rules of the addresses that it has seen. Starts zeroed. */
struct unwinder {
    struct keyset addresses;
    struct frame_rules *rules;
    size_t rule_count;
};

/*
 * Turns the state at `address` of the object into its caller's. False at the outermost routine,
 * at the end of the copy, and for code without call frame information.
 */
bool unwind_step(struct unwinder *unwinder, struct object *object, uint64_t address,
                 struct unwind_state *state);

void unwinder_clear(struct unwinder *unwinder);

#endif
