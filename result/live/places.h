/* Turns the threads of one record into places of a rank. */
#ifndef RESULT_LIVE_PLACES_H
#define RESULT_LIVE_PLACES_H

#include "result/live/crowds.h"
#include "result/live/description.h"
#include "result/live/entries.h"
#include "result/live/samples.h"
#include "symbols/resolver.h"

int live_add_places(struct result *result, struct result_rank *rank,
                    const struct live_entries *entries, const struct description *description,
                    const struct live_samples *samples, struct resolver *resolver,
                    struct crowds *crowds, struct error *err);

#endif
