/* The CPU list that the process was started with, and the affinity masks that follow from it. */
#ifndef PIN_PRELOAD_MASK_H
#define PIN_PRELOAD_MASK_H

#include "topology/cpulist.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* Stands where a CPU number is expected. */
enum { SEVERAL_CPUS = -1 };

/* Returns the list in `text`, the value of LIKWID_PIN; NULL if there is none. Call it once, first.
 */
const struct cpulist *mask_init(const char *text);

/* Above every CPU number that these functions return. */
size_t mask_cpu_limit(void);

/* Whether the thread with that id, or with 0 the caller, may run on all of the list. */
bool mask_covers_list(pid_t thread);

/* The one CPU that it may run on, or SEVERAL_CPUS. */
int mask_only_cpu(pid_t thread);

/* Adds the list's CPUs to a set of `size` bytes. */
void mask_add_list(size_t size, cpu_set_t *set);

/* Confines it to that CPU, or with SEVERAL_CPUS to the list. These return false on failure. */
bool mask_set(pid_t thread, int cpu);
bool mask_set_pthread(pthread_t thread, int cpu);

/* Whether the attributes, which may be NULL, hold a mask. If so, `cpu` is as mask_only_cpu(). */
bool mask_in_attributes(const pthread_attr_t *attributes, int *cpu);

#endif
