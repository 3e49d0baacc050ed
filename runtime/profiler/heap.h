#ifndef RUNTIME_PROFILER_HEAP_H
#define RUNTIME_PROFILER_HEAP_H

/* What the program has allocated: by the count of tau_exec -memory, or else by the C library's. */
double heap_kilobytes(void);

#endif
