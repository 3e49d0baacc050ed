/*
 * A list of events' names and codes, as the tools write them into groups/vendor and
 * groups/spellings. It has thousands of lines, which are taken apart only as far as needed:
 *
 *     [uncore_cha] UNC_CHA_           The kernel's PMU, and what the full names start with
 *     LLC_LOOKUP.ANY 34 11 TERMS      A name; its code and unit mask in hexadecimal; other terms
 *     [cpu unconfirmed]               The vendor's tables have nothing like these codes
 *     [uncore_cha incomplete]         The kernel's copy of them has lost these events' unit masks
 *     [none]                          perf_event cannot read these
 */
#ifndef PERFCTR_EVENTS_NAME_LIST_H
#define PERFCTR_EVENTS_NAME_LIST_H

#include "base/textfile.h"

#define LISTED_NO_PMU "none"

enum { NAME_LIST_SIZE_LIMIT = 16 << 20, LISTED_NAME_SIZE = 160, LISTED_TERMS_SIZE = 200 };

struct listed_event {
    const char *pmu, *prefix, *name;
    const char *code;  /* the rest of its line */
    const char *doubt; /* "unconfirmed", "incomplete" or "" */
};

struct name_list {
    struct textfile file;
    struct listed_event *events;
    size_t count;
};

/* `err->code` is ENOENT for a missing file. Close the list also after a failure. */
int name_list_open(struct name_list *list, const char *path, struct error *err);
void name_list_close(struct name_list *list);

/* Its code in perf's terms. */
void listed_terms(const struct listed_event *event, char text[static LISTED_TERMS_SIZE]);

/* Its name as LIKWID writes names: without the prefix, in capitals, and with "_" for ".". */
void listed_short_name(const struct listed_event *event, char name[static LISTED_NAME_SIZE]);

#endif
