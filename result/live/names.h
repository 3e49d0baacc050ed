/* What a region of a record is called. */
#ifndef RESULT_LIVE_NAMES_H
#define RESULT_LIVE_NAMES_H

#include "result/live/format.h"
#include "result/result.h"
#include "symbols/resolver.h"

/* Defines the region as result_region() does. */
int32_t live_define_region(struct result *result, const struct live_region *entry,
                           struct resolver *resolver, struct error *err);

/* Whether the region is a call site of an MPI function; and then, that function's own region. */
bool live_is_site(const struct live_region *entry);
int32_t live_define_called(struct result *result, const struct live_region *site,
                           struct error *err);

/* A user event's whole name, to be freed; NULL if memory is short. */
char *live_event_name(const struct live_region *entry, struct resolver *resolver);

#endif
