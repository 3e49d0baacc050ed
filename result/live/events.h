/* Names what a samples file holds of groups and pages (event_format.h), for result/sampled.h. */
#ifndef RESULT_LIVE_EVENTS_H
#define RESULT_LIVE_EVENTS_H

#include "result/live/samples.h"

/* Sets `*text`, which is to be freed, unless the file has none of these. */
int live_events_text(char **text, const struct live_samples *samples, struct resolver *resolver,
                     struct error *err);

#endif
