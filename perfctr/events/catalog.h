/* What names are resolved against: an architecture's table and groups, and the machine's PMUs. */
#ifndef PERFCTR_EVENTS_CATALOG_H
#define PERFCTR_EVENTS_CATALOG_H

#include "perfctr/events/event.h"
#include "perfctr/events/event_table.h"
#include "perfctr/events/name_list.h"
#include "perfctr/events/pmu.h"

#include <limits.h>

enum { CATALOG_USER_FOLDER, CATALOG_SITE_FOLDER, CATALOG_SHIPPED_FOLDER, CATALOG_FOLDER_COUNT };

enum { LIST_VENDOR, LIST_SPELLINGS, LIST_COUNT };

/* published.h reads these when a name first needs them. */
struct catalog_lists {
    bool tried, failed;
    struct error failure;
    struct name_list lists[LIST_COUNT];
};

struct catalog {
    const struct event_target *target;
    char data_folder[PATH_MAX];
    char folders[CATALOG_FOLDER_COUNT][PATH_MAX]; /* of groups, in the order of the search */
    struct event_table table;
    const struct definition *core; /* the class of the cores' general counters */
    struct pmu_list pmus;          /* empty on paper */
    struct catalog_lists *lazy;
};

/* Close it even after a failure. */
int catalog_open(struct catalog *catalog, const struct event_target *target, struct error *err);
void catalog_close(struct catalog *catalog);

/* Finds the file of the group with that name or path. */
bool catalog_find_group(const struct catalog *catalog, const char *name,
                        char path[static PATH_MAX]);

/* Adds the names of all groups, sorted. */
void catalog_list_groups(const struct catalog *catalog, struct strlist *names);

/* Adds all names of the table's events. */
void catalog_list_events(const struct catalog *catalog, struct strlist *names);

/* The class of a PMU's general counters, or else any class of that PMU, or NULL. */
const struct definition *catalog_class_of_pmu(const struct catalog *catalog, const char *pmu);

/* Whether the machine has that unit of the class. On paper it has as many as `units` says. */
bool catalog_has_unit(const struct catalog *catalog, const struct definition *class, int unit);

/* One more than the highest unit of the class; 0 if it has none here. */
int catalog_unit_limit(const struct catalog *catalog, const struct definition *class);

/*
 * The kernel's number for a unit. It differs where the definition has an `order`, and the machine
 * has all the units that this lists.
 */
int catalog_kernel_unit(const struct catalog *catalog, const struct definition *definition,
                        int unit);

#endif
