/* Turns the threads of one record into places of a rank. */
#ifndef RESULT_LIVE_PLACES_H
#define RESULT_LIVE_PLACES_H

#include "result/live/crowds.h"
#include "result/live/description.h"
#include "result/live/entries.h"
#include "result/live/samples.h"
#include "symbols/resolver.h"

/* Thread 0 goes on in the place `*main_place`, unless that is RESULT_NONE: then it is set. */
int live_add_places(struct result *result, struct result_rank *rank,
                    const struct live_entries *entries, const struct description *description,
                    const struct live_samples *samples, struct resolver *resolver,
                    struct crowds *crowds, long *main_place, struct error *err);

#endif
