/* Whose code an address is, judged by the file's name, so that stripping makes no difference. */
#ifndef PIN_PRELOAD_ORIGIN_H
#define PIN_PRELOAD_ORIGIN_H

#include <stdbool.h>
#include <stdint.h>

enum origin_kind {
    ORIGIN_PROGRAM, /* or a language's runtime that starts threads for it */
    ORIGIN_OPENMP,
    ORIGIN_SERVICE, /* MPI, network and GPU libraries, whose threads mostly wait */
    ORIGIN_LIBRARY, /* any other */
};

struct origin {
    enum origin_kind kind;
    uintptr_t library; /* tells libraries apart; 0 for ORIGIN_PROGRAM */
    bool counts_cpus;  /* a runtime that reads a mask to learn how many CPUs the process has */
};

struct origin origin_of(uintptr_t address);

#endif
