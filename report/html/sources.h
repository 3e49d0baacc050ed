/* The source files that a page embeds. */
#ifndef REPORT_HTML_SOURCES_H
#define REPORT_HTML_SOURCES_H

#include "base/json.h"
#include "base/keyset.h"

/* Starts zeroed but for the first three fields. */
struct sources {
    struct json *json;
    const struct strlist *folders; /* where to look for sources that have moved */
    struct strlist *notes;
    struct keyset seen;
    size_t size, wanted, missing;
};

/*
 * Writes {path, lines} as an element of an array, once for each path. The system's files are left
 * out. A file that cannot be embedded gets a note.
 */
void sources_write(struct sources *sources, const char *path);

void sources_finish(struct sources *sources);

#endif
