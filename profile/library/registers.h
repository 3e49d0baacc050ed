/* Calls ordinary code from a hook that runs amid the program's live registers. For x86-64. */
#ifndef PROFILE_LIBRARY_REGISTERS_H
#define PROFILE_LIBRARY_REGISTERS_H

/* Finds out which registers the processor has. It comes before any registers_call. */
void registers_start(void);

/*
 * For assembly only. Calls the function in rax with the argument in rdx, and needs no aligned
 * stack. It keeps all other registers that can hold an argument or a result: integers, vectors of
 * any width, and the x87 stack. It takes up to 3 KB of stack.
 */
__attribute__((visibility("hidden"))) void registers_call(void);

#endif
