/* An architecture's counters and events, as installed. docs/architectures.md has the attributes. */
#ifndef PERFCTR_EVENTS_EVENT_TABLE_H
#define PERFCTR_EVENTS_EVENT_TABLE_H

#include "base/textfile.h"

#include <stdbool.h>

/* An event, or a class of counters such as PMC or MBOX. Its attributes are "key" or "key=value". */
struct definition {
    const char *name;
    const struct definition *class; /* gives an event the attributes that it lacks; may be NULL */
    const char *words;              /* the attributes, each ended by a 0 byte */
    size_t size;
};

struct event_table {
    struct textfile file;
    struct definition *classes, *events;
    size_t class_count, event_count;
};

/* `err->code` is ENOENT for a missing file. Close the table also after a failure. */
int event_table_open(struct event_table *table, const char *path, struct error *err);
void event_table_close(struct event_table *table);

const struct definition *event_table_class(const struct event_table *table, const char *name);

/*
 * The event with that name, or with it in `also`. Letter case does not matter, and any of ".:-"
 * matches "_". Of several, it is that of `class`, or else the first.
 */
const struct definition *event_table_find(const struct event_table *table, const char *name,
                                          const struct definition *class);

/* What follows `start` in `name`, or NULL if that begins otherwise. They are compared as above. */
const char *event_name_after(const char *name, const char *start);

/* Turns a name into the one spelling of all that compare equal: capitals and "_". */
void event_name_fold(char *name);

/* A counter's name taken apart. MBOX3C0 is in unit 3 of MBOX, and MBOX*C0 in each unit. */
enum { UNIT_ALL = -1, UNIT_EACH = -2 };
struct counter {
    const struct definition *class; /* NULL if the name is only a label */
    int unit;
};

struct counter event_table_counter(const struct event_table *table, const char *name);

/* Splits the blank-separated `attributes` in place. */
void definition_set_words(struct definition *definition, char *attributes);

/* The attribute after `previous`, or the first for NULL; those of the class are left out. */
const char *definition_next(const struct definition *definition, const char *previous);

/* An attribute's value: "" if it has none, and NULL if there is no such attribute. */
const char *definition_get(const struct definition *definition, const char *key);

/* Whether the attribute's comma-separated value holds `item`. */
bool definition_lists(const struct definition *definition, const char *key, const char *item);

bool definitions_share_pmu(const struct definition *left, const struct definition *right);

/* An attribute's value as a number, or `otherwise`. */
long definition_number(const struct definition *definition, const char *key, long otherwise);

#endif
