/*
 * System calls that RHEL 8's C library and headers do not know. Linux 4.18 answers the numbered
 * ones with ENOSYS, so their callers need another way.
 */
#ifndef BASE_KERNEL_H
#define BASE_KERNEL_H

#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

/* The numbers from 424 on are the same on all architectures. */
enum { KERNEL_PIDFD_OPEN = 434, KERNEL_CLOSE_RANGE = 436 };

/* A macro, so that code which runs before a sanitizer is ready can use it. */
#define KERNEL_THREAD_ID() ((pid_t)syscall(SYS_gettid))

#endif
