/* Finds groups, in the folder of config_setGroupPath() too. */
#ifndef MARKERAPI_LIBRARY_PLUGIN_GROUPS_H
#define MARKERAPI_LIBRARY_PLUGIN_GROUPS_H

#include "markerapi/library/plugin/host.h"

/* As event_set_resolve(). */
struct event_set *groups_resolve(const struct library_host *host, const char *argument,
                                 struct error *err);

#endif
