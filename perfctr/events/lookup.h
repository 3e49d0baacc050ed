/* Finds out what an event's name means, from whichever source knows it. */
#ifndef PERFCTR_EVENTS_LOOKUP_H
#define PERFCTR_EVENTS_LOOKUP_H

#include "perfctr/events/group_text.h"
#include "perfctr/events/published.h"

/* Must stay in place: `definition` may point into it. */
struct found_event {
    struct definition definition;
    char options[GROUP_WORD_LIMIT + 1]; /* those that were part of the name */
    char words[4 * GROUP_WORD_LIMIT];
    struct published_event published;
};

/*
 * Tries PMU/TERMS/, raw codes, the table, the vendor's names, the kernel's aliases and libpfm4, in
 * that order. `class` is that of the counter, or NULL. Returns false for an unknown name.
 */
bool lookup_event(const struct catalog *catalog, const char *name, const struct definition *class,
                  struct found_event *found);

/* Adds the names that libpfm4 has for this architecture's cores. */
void lookup_list_libpfm(const struct catalog *catalog, struct strlist *names);

#endif
