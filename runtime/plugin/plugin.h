/* The launcher's work, for a program that runs without one. */
#ifndef RUNTIME_PLUGIN_PLUGIN_H
#define RUNTIME_PLUGIN_PLUGIN_H

#include "base/error.h"

#define PLUGIN_FILE "markers.so"
#define PLUGIN_SYMBOL "corescope_markers_plugin"

struct regions;

typedef void plugin_warner(const char *format, ...) PRINTF_LIKE(1);

struct plugin {
    /* From LIKWID_EVENTS and LIKWID_THREADS. It also checks that the result file can be written. */
    struct regions *(*prepare_markers)(const char *groups, const char *cpus,
                                       const char *result_file, plugin_warner *warn,
                                       struct error *err);

    /* One group of those of the events that are known. The list ends with NULL. */
    struct regions *(*prepare_events)(const char *const *events, plugin_warner *warn,
                                      struct error *err);

    const char *(*folder)(const struct regions *regions);
    void (*release)(struct regions *regions);

    /*
     * A marker result file: of all records in `folder`, or else of `record`, which may be NULL.
     * `warn`, unless it is NULL, gets the notes that a launcher would print with the result.
     */
    int (*write_file)(const char *path, const char *folder, const char *record, plugin_warner *warn,
                      struct error *err);
};

#endif
