/* Finds and checks the entries of a live record, so that they can be used without further care. */
#ifndef RESULT_LIVE_ENTRIES_H
#define RESULT_LIVE_ENTRIES_H

#include "base/error.h"
#include "result/live/extra_format.h"
#include "result/waits/format.h"

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. It points into the record. */
struct live_entries {
    const struct live_header *header;   /* NULL if the process died before it had written one */
    const struct live_process *process; /* NULL without one */
    const char *description;            /* NULL without one */
    const struct live_text **metadata;
    const struct live_region **regions; /* each as it was last named */
    const struct live_layout **layouts;
    const struct live_node **nodes;
    const struct live_user_event **user_events;
    const struct live_work **works;
    size_t metadata_count, region_count, layout_count, node_count, user_event_count, work_count;
    const struct live_site **sites;
    const struct live_activity **activities;
    const struct live_wait **waits;
    const struct live_specimens **specimens;
    size_t site_count, activity_count, wait_count, specimens_count;
    const struct live_correction **corrections;
    const struct live_parameter **parameters;
    size_t correction_count, parameter_count;
    bool switched;
};

int live_check_header(const struct live_header *header, struct error *err);

bool live_is_sound_process(const struct live_process *process);

/* Whether the functions that are open rightly end at the last reading. */
static inline bool live_is_finished(const struct live_entries *entries)
{
    return entries->header->finished ||
           (entries->process && entries->process->ending == LIVE_REPLACED);
}

/* After a failure, the entries before the damage are listed all the same. */
int live_entries_scan(struct live_entries *entries, const void *bytes, size_t size,
                      struct error *err);

void live_entries_clear(struct live_entries *entries);

/* The next of an entry's strings. */
const char *live_next_string(const char *string);

#endif
