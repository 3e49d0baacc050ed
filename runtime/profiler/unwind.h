/* Ends the functions that were left without their exit hooks. Timers and markers stay open. */
#ifndef RUNTIME_PROFILER_UNWIND_H
#define RUNTIME_PROFILER_UNWIND_H

#include "runtime/core/tree.h"

/* Ends a function, if it is open, and those that are open inside it. The thread is held. */
void unwind_return(struct thread *thread, uintptr_t key);

/* The same for an open function that is known by its node, which may be parked. */
void unwind_return_from(struct thread *thread, const struct node *own);

/* A jump also leaves any hook that a signal handler has interrupted. */
corescope_jump_handler unwind_before_jump;

/* The program goes on in the function that has this stack pointer: after a jump, or in a catch. */
EXPORTED void Tau_unwound_to(void *stack_pointer);

/* The same after GCC's code, in which inlined functions have no hooks or end by themselves. */
EXPORTED void Tau_unwound_frames(void *stack_pointer);

#endif
