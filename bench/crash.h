/* Turns the crash of a user's kernel into an error. */
#ifndef BENCH_CRASH_H
#define BENCH_CRASH_H

#include "base/error.h"
#include "bench/kernels/kernel.h"

#include <signal.h>

/* One thread's. Starts zeroed. */
struct crash_net {
    void *stack; /* for the handler, since the kernel may have spoilt the stack pointer */
    stack_t former_stack;
};

/* For the calling thread. The handlers stay; outside a kernel they let a signal act as before. */
int crash_net_open(struct crash_net *net, struct error *err);

/* Calls the kernel's `run`. With the thread's net open, it fails if the kernel crashes. */
int crash_net_run(const struct kernel *kernel, void *const streams[], size_t bytes, uint64_t passes,
                  struct kernel_registers *registers, struct error *err);

/* In the same thread. */
void crash_net_close(struct crash_net *net);

#endif
