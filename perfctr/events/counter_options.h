/* What follows an event or counter after a colon: LIKWID's options, and perf's and libpfm4's. */
#ifndef PERFCTR_EVENTS_COUNTER_OPTIONS_H
#define PERFCTR_EVENTS_COUNTER_OPTIONS_H

#include "perfctr/events/event_table.h"
#include "perfctr/events/terms.h"

/* What an event counts, before it is fitted to a PMU. */
struct event_setting {
    struct terms terms;
    bool user, kernel; /* the modes that were asked for */
};

/* Whether the first `length` bytes of `text` name an option, with or without a value. */
bool counter_option_known(const char *text, size_t length);

/* Whether one of the event's options sets this term. */
bool counter_options_set(const struct definition *event, const char *term);

/* Applies the colon-separated `options`. The event's attributes say which term each one sets. */
int counter_options_apply(const struct definition *event, const char *options,
                          struct event_setting *setting, struct error *err);

#endif
