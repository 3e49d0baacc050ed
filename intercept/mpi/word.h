#ifndef INTERCEPT_MPI_WORD_H
#define INTERCEPT_MPI_WORD_H

#include <stdint.h>

/* Any argument of a measured call: each is an integer or address, and takes one 64-bit slot. */
typedef uintptr_t word;

#endif
