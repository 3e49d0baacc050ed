/* What all parts of the plug-in share. */
#ifndef MARKERAPI_LIBRARY_PLUGIN_ATTACH_H
#define MARKERAPI_LIBRARY_PLUGIN_ATTACH_H

#include "base/error.h"
#include "base/strlist.h"
#include "markerapi/library/interface.h"

extern const struct library_markers *library_markers;

/* The variables that the library heeds. Each is NULL if it is not set. */
struct library_settings {
    const char *groups, *cpus, *marker_file, *process, *silent;
};

/* Their values now. Programs set them between calls, so they cannot be kept from the first. */
struct library_settings library_settings(void);

/* The callers get only numbers back, so causes go to stderr. */
void library_say(const char *format, ...) PRINTF_LIKE(1);

/* Says each note, and empties the list. */
void library_say_notes(struct strlist *notes);

/* Says the error, and returns it as a negative errno. */
int library_fail(const struct error *err);

/* Likewise for a call that programs repeat: it says each of the first causes once. */
int library_fail_once(const struct error *err);

#endif
