/* Asks the C library's allocator how much the program holds. */
#ifndef RUNTIME_PROFILER_ALLOCATED_H
#define RUNTIME_PROFILER_ALLOCATED_H

/* 0 if the program has another allocator; NaN if it cannot be told. Keeps errno. */
double allocated_bytes(void);

#endif
