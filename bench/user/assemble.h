/* Turns a user's kernel into code in this process, with the system's C compiler. */
#ifndef BENCH_USER_ASSEMBLE_H
#define BENCH_USER_ASSEMBLE_H

#include "bench/user/ptt.h"

/*
 * Sets the kernel's `run`, which stays loaded. It works in a private folder below `parent`, which
 * is gone when it returns. What the compiler says is added to the notes.
 */
int assemble_kernel(struct ptt *ptt, const char *parent, struct strlist *notes, struct error *err);

#endif
