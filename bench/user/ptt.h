/* Reads a kernel that a user has written in LIKWID's .ptt format. */
#ifndef BENCH_USER_PTT_H
#define BENCH_USER_PTT_H

#include "base/strlist.h"
#include "bench/kernels/kernel.h"

#define PTT_SUFFIX ".ptt"

enum { PTT_MOST_BYTES = 1 << 20, PTT_MOST_STRIDE = 4096, PTT_MOST_COUNT = 65536 };

/* Starts zeroed. */
struct ptt {
    struct kernel kernel; /* its `run` is NULL until it is assembled */
    char *path, *name, *description;
    struct strlist lines; /* all of the file's, with the settings blanked */
    size_t loop_line;     /* from 1: code above it runs once in a pass, code below it is the loop */
};

/* Assembles nothing. Clear it even after a failure. */
int ptt_read(struct ptt *ptt, const char *path, struct error *err);

void ptt_clear(struct ptt *ptt);

#endif
