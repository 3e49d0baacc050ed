/* What liblikwid and the plug-in with its library calls know of each other. */
#ifndef MARKERAPI_LIBRARY_INTERFACE_H
#define MARKERAPI_LIBRARY_INTERFACE_H

#include "markerapi/likwid.h"

struct marker_file;

/* What the plug-in needs from the markers. */
struct library_markers {
    int (*active_group)(void);                 /* -1 if they are off */
    int (*totals)(struct marker_file *totals); /* as process_marker_totals() */
    unsigned (*round)(void);                   /* as process_round() */
    void (*note_reading)(const char *path);    /* as process_note_reading() */
    /* As in session.h. */
    unsigned (*closing)(void);
    const char *(*groups)(void), *(*cpus)(void);
};

/* None of them is thread-safe. */
struct library_calls {
#define FUNCTION(type, name, ...) __typeof__(name) *(name);
#define ACTION(name, ...) __typeof__(name) *(name);
#include "markerapi/library/calls.def"
};

/* The plug-in's one export. It keeps the pointer. */
const struct library_calls *corescope_library(const struct library_markers *markers);

#endif
