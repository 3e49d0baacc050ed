#ifndef INTERCEPT_MPI_ENTRANCE_H
#define INTERCEPT_MPI_ENTRANCE_H

#include <stdint.h>

/* A function's return address, and the stack pointer that its caller then has. */
struct caller {
    uintptr_t address, stack;
};

/* What an entry point gives its wrapper, before the call's own arguments. */
struct entrance {
    void *real;
    struct caller caller;
};

#endif
