/*
 * Leaves a program's start-up out. When that is over, copies of each record and of its samples are
 * put beside them. Whoever reads a record takes off what those copies hold.
 */
#ifndef RESULT_LIVE_START_UP_H
#define RESULT_LIVE_START_UP_H

#include "result/live/samples.h"

/* Copies a running process's record as of these ticks, and has its collector follow. */
int start_up_mark(const char *record, uint64_t ticks, struct error *err);

/* For the collector, which makes the copy of the samples itself. */
bool start_up_is_marked(const char *record);
void start_up_mark_samples(const char *record, const struct samples_header *samples);

/* Changes the bytes that were read from `record`, and its samples, if it has been marked. */
void start_up_take_off(const char *record, void *bytes, size_t size, struct live_samples *samples);

#endif
