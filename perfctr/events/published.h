/*
 * The events that an architecture's own table lacks: all that the vendor publishes, and then
 * LIKWID's other spellings. The lists are read at the first call, which shipped groups never make.
 */
#ifndef PERFCTR_EVENTS_PUBLISHED_H
#define PERFCTR_EVENTS_PUBLISHED_H

#include "perfctr/events/catalog.h"

enum { PUBLISHED_WORDS_SIZE = 4 * LISTED_TERMS_SIZE };

/* Must stay in place: `definition` points into it. */
struct published_event {
    struct definition definition;
    char words[PUBLISHED_WORDS_SIZE];
};

/* Why the lists could not be read, or NULL. Without them, the functions below find nothing. */
const char *published_failure(const struct catalog *catalog);

/* The event after `previous`, or the first for NULL. */
const struct listed_event *published_next(const struct catalog *catalog,
                                          const struct listed_event *previous);

/* The class of its counters; NULL if the table has none for its PMU. */
const struct definition *published_class(const struct catalog *catalog,
                                         const struct listed_event *event);

/*
 * Finds an event by its whole name, with or without the prefix of its unit. `class` is that of the
 * counter, or NULL. Without a prefix, a name on an uncore counter means only that unit's event, and
 * a name on any other means nothing if several units have it.
 */
bool published_find(const struct catalog *catalog, const char *name, const struct definition *class,
                    struct published_event *found);

/* Adds the class, or else the PMU, of each event that has this name. */
void published_list_places(const struct catalog *catalog, const char *name, struct strlist *places);

/* Adds all names, in the vendor's spelling or else in LIKWID's. */
void published_list_names(const struct catalog *catalog, bool as_vendor, struct strlist *names);

#endif
