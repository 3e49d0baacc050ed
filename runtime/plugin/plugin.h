/* The launcher's work, for a program that runs without one. */
#ifndef RUNTIME_PLUGIN_PLUGIN_H
#define RUNTIME_PLUGIN_PLUGIN_H

#include "runtime/plugin/warner.h"

#include <stdbool.h>
#include <stdint.h>

#define PLUGIN_FILE "markers.so"
#define PLUGIN_SYMBOL "corescope_markers_plugin"

struct marker_file;
struct stand_in; /* for the launcher: it holds the folder with the brief and the records */

struct marker_export {
    const char *path;           /* a marker result file to write, or NULL */
    struct marker_file *totals; /* without a path: an empty one to fill */
    const char *cpus;           /* LIKWID_THREADS, or NULL */
    struct stand_in *stand_in;  /* whose records are all read; or NULL */
    const char *record;         /* without a stand-in: the one to read, or NULL */
};

struct plugin {
    /*
     * From LIKWID_EVENTS and LIKWID_THREADS. It also checks that the result file can be written.
     * `loaded` is when the program loaded liblikwid, in nanoseconds since 1970. In the file, a
     * `round` replaces the earlier ones of the same process.
     */
    struct stand_in *(*prepare_markers)(const char *groups, const char *cpus,
                                        const char *result_file, uint64_t loaded, unsigned round,
                                        plugin_warner *warn, struct error *err);

    /* One group of those of the events that are known. The list ends with NULL. */
    struct stand_in *(*prepare_events)(const char *const *events, plugin_warner *warn,
                                       struct error *err);

    const char *(*folder)(const struct stand_in *stand_in);
    void (*release)(struct stand_in *stand_in);

    /* For prepare_markers(): makes the record, which may be NULL, known to the run. */
    void (*sign)(struct stand_in *stand_in, const char *record);

    /* See delivery_make(). `is_owner` is false in a forked child. */
    void (*deliver)(struct stand_in *stand_in, bool is_owner, bool is_ending);

    /* For prepare_markers(): its absolute path. */
    const char *(*result_file)(const struct stand_in *stand_in);

    /* As release(), after the last delivery. Records that this has left stay. */
    void (*retire)(struct stand_in *stand_in);

    /* It fails if a record is damaged, but delivers what could be read. */
    int (*export_markers)(const struct marker_export *request, struct error *err);
};

#endif
