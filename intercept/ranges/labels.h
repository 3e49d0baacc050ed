/* Timers for the labels that a program gives to Kokkos and NVTX. */
#ifndef INTERCEPT_RANGES_LABELS_H
#define INTERCEPT_RANGES_LABELS_H

#include "runtime/profiler/profiler.h"

/* Makes the timer for a label that is new. It is called shielded and aside. */
typedef struct region *label_definer(const char *label, uint32_t variant);

/*
 * The timer that `define` has made for this text and variant. It takes no lock once it knows them.
 * NULL if the call is not to be measured.
 */
struct region *labels_find(const char *label, uint32_t variant, label_definer *define);

/*
 * Ranges that end in the reverse order of their starts, within one thread and `domain`. They
 * return the range's depth in its domain, from 0; a pop without a push returns -1.
 */
int labels_push(const void *domain, struct region *timer);
int labels_pop(const void *domain);

#endif
