/* Calls ordinary code from a hook that runs amid the program's live registers. For x86-64. */
#ifndef PROFILE_LIBRARY_REGISTERS_H
#define PROFILE_LIBRARY_REGISTERS_H

#include <stdint.h>

/* Such a function changes no register but the flags, and needs no aligned stack. */
#define KEEPS_REGISTERS __attribute__((no_caller_saved_registers, target("general-regs-only")))

/* Finds out which registers the processor has. It comes before any registers_call(). */
void registers_start(void);

/*
 * Calls `work` with the two words. All registers that can hold an argument or a result are kept:
 * integers, vectors of any width, and the x87 stack. It takes up to 3 KB of stack.
 */
__attribute__((visibility("hidden"))) KEEPS_REGISTERS void
registers_call(uintptr_t first, uintptr_t second, void (*work)(uintptr_t, uintptr_t));

#endif
