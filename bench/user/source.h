/* The assembly source of a user's kernel: its code inside a function like `run` of a kernel. */
#ifndef BENCH_USER_SOURCE_H
#define BENCH_USER_SOURCE_H

#include "bench/user/ptt.h"

#define SOURCE_FUNCTION "likwid_bench_kernel"

/* For this architecture. It needs the C preprocessor, and keeps the user's line numbers. */
int source_save(const struct ptt *ptt, const char *path, struct error *err);

#endif
