/* TAU_SAMPLING and the TAU_EBS_* variables. */
#ifndef SAMPLING_REQUEST_H
#define SAMPLING_REQUEST_H

#include "sampling/channel.h"

bool sampling_is_wanted(void);

/* TAU_EBS_SOURCE as the name of a metric; NULL unless an event other than the clock is sampled. */
const char *sampling_metric(void);

/* A value that cannot be used gets a note, and the default stands. */
void sampling_request_read(struct sampling_request *request);

/* Adds the settings that are in effect to the metadata. */
void sampling_describe(const struct channel *channel);

#endif
