/*
 * Functions whose hooks get no arguments. Such a function is known by the address that its entry
 * hook returns to. A call of it is known by its frame: the place of its return address on the
 * stack, which is its node's cookie. For x86-64.
 */
#ifndef PROFILE_LIBRARY_FRAMES_H
#define PROFILE_LIBRARY_FRAMES_H

#include "runtime/core/tree.h"

/* A nested function pushes r10 before it calls the entry hook, and goes on with this. */
enum { FRAMES_POP_R10 = 0x5a41 };

/* An empty function with the hooks, and the address by which it is known. */
void frames_empty(void);
extern const char frames_empty_key[] __attribute__((visibility("hidden")));

/* Assembly calls these, with the stack pointer as it was before the call of the hook. */
__attribute__((used)) void frames_enter(const uintptr_t *stack_pointer);
__attribute__((used)) void frames_leave(const uintptr_t *stack_pointer);

/* And these while the thread is held, for a node that has just been entered or left. */
__attribute__((used)) void frames_observe(const struct node *node);
__attribute__((used)) void frames_review(const struct node *node);

#endif
