/* Turns a record's waits into the text that its rank's metadata keeps: see result/waits/format.h.
 */
#ifndef RESULT_LIVE_WAITS_H
#define RESULT_LIVE_WAITS_H

#include "result/live/entries.h"
#include "symbols/resolver.h"

/* The text, to be freed; NULL if memory is short. Its size has a bound, apart from the names. */
char *live_waits_text(const struct live_entries *entries, struct resolver *resolver);

#endif
