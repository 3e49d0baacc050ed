/* A group as it was written, in a file or as an event string, before any name is looked up. */
#ifndef PERFCTR_EVENTS_GROUP_TEXT_H
#define PERFCTR_EVENTS_GROUP_TEXT_H

#include "perfctr/events/catalog.h"

enum { GROUP_FILE_SIZE_LIMIT = 1 << 20, GROUP_WORD_LIMIT = 500 };

struct event_request {
    char *name;
    char *counter; /* with any options; NULL if none was named */
    size_t line;   /* 0 in an event string */
};

struct metric_request {
    char *name, *formula;
    char *words; /* its meaning; NULL if the file states none */
    size_t line;
};

/* Starts zeroed. Clear it also after a failure. */
struct group_text {
    char *summary, *help; /* NULL if missing */
    bool needs_smt_off;
    struct event_request *events;
    size_t event_count;
    struct metric_request *metrics;
    size_t metric_count;
};

/* Reads a file in LIKWID's format. An error names the line. */
int group_text_read(struct group_text *group, const char *path, struct error *err);

/* Parses EVENT[:COUNTER][:OPTION]...[,...]. The catalog tells a counter from a unit mask. */
int group_text_parse(struct group_text *group, const char *text, const struct catalog *catalog,
                     struct error *err);

/* Copies the strings. */
int group_text_add_event(struct group_text *group, const char *name, const char *counter,
                         size_t line, struct error *err);

void group_text_clear(struct group_text *group);

#endif
