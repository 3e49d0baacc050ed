/* What a collector watches besides its own source: performance groups, and where pages lie. */
#ifndef SAMPLING_EXTRAS_H
#define SAMPLING_EXTRAS_H

#include "sampling/channel.h"
#include "sampling/pages.h"

/* Starts zeroed. */
struct extras {
    struct sampled_groups groups;
    struct pages pages;
};

/* The process waits meanwhile. What fails is left out, and the channel's `group_note` tells. */
void extras_start(struct extras *extras, struct channel *channel, struct store *store,
                  const struct spaces *spaces);

/* How long the collector may sleep, if it would otherwise for `usual`. */
int extras_milliseconds(const struct extras *extras, int usual);

/* Call it when the spaces are up to date. With `is_wanted`, a reader is waiting. */
void extras_update(struct extras *extras, bool is_wanted);

void extras_clear(struct extras *extras);

#endif
