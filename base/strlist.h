/* A list of owned strings: arguments, names, or the notes that a command is to print. */
#ifndef BASE_STRLIST_H
#define BASE_STRLIST_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. Once it has an item, `items` ends with NULL, as execv() wants. */
struct strlist {
    char **items;
    size_t count;
    bool failed; /* an addition ran out of memory: lets a caller check once, after many */
};

/* These return -1 and set `failed` if memory is short. */
int strlist_add(struct strlist *list, const char *text);
int strlist_addf(struct strlist *list, const char *format, ...) PRINTF_LIKE(2);
/* Adds the text unless the list holds it already. */
int strlist_add_once(struct strlist *list, const char *format, ...) PRINTF_LIKE(2);
/* Adds copies of the texts, which end with NULL. */
int strlist_add_all(struct strlist *list, char *const *texts);
/* Adds copies of all items of another list, and takes over its `failed`. */
int strlist_extend(struct strlist *list, const struct strlist *more);
/* Adds the non-empty parts of `text` between any of the `separators`. */
int strlist_split(struct strlist *list, const char *text, const char *separators);

/* The position of `text`, or -1. */
long strlist_find(const struct strlist *list, const char *text);

/* The value of the last NAME=VALUE with that name, or NULL. It takes `items` or `environ`. */
const char *strlist_value(char *const *settings, const char *name);

/* The items with `separator` between them, to be freed; NULL if memory is short. */
char *strlist_join(const struct strlist *list, const char *separator);

/* Frees the items and leaves the list empty. */
void strlist_clear(struct strlist *list);

#endif
