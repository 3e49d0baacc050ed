/* Finds groups, in the folder of config_setGroupPath() too. */
#ifndef MARKERAPI_LIBRARY_PLUGIN_GROUPS_H
#define MARKERAPI_LIBRARY_PLUGIN_GROUPS_H

#include "markerapi/library/plugin/host.h"

/* As event_set_resolve(). */
struct event_set *groups_resolve(const struct library_host *host, const char *argument,
                                 struct error *err);

/* Groups as the caller gets them listed. It starts zeroed. */
struct group_lists {
    struct strlist names, summaries, helps;
};

void group_lists_add(struct group_lists *lists, const char *name, const char *summary,
                     const char *help);

/* Gives the arrays away, and returns their length or a negative errno. */
int group_lists_hand_over(struct group_lists *lists, char ***names, char ***summaries,
                          char ***helps);

#endif
