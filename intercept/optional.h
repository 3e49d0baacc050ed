/*
 * Wrappers of functions that a process may lack, such as MPI's or jemalloc's. A program that asks
 * whether it has one, by the linker, dlsym() or a weak symbol, gets the answer it would without us.
 */
#ifndef INTERCEPT_OPTIONAL_H
#define INTERCEPT_OPTIONAL_H

#define OPTIONAL_VERSION "TAU_OPTIONAL"

/*
 * Exports entry_NAME as NAME, in a hidden version. The linker and dlsym() pass over that. The
 * loader does bind a reference without a version to it, because it is the library's first: see the
 * version script. optional.c undoes that for a weak reference with no function behind the wrapper.
 */
#define OPTIONAL_ENTRY(name) __asm__(".symver entry_" #name ", " #name "@" OPTIONAL_VERSION)

#endif
