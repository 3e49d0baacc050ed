#include "base/strlist.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes `text` over; NULL stands for a failed allocation. */
static int adopt(struct strlist *list, char *text)
{
    size_t slots = list->items ? list->count + 1 : 0;
    while (text && slots < list->count + 2 && ARRAY_APPEND(list->items, slots))
        continue;
    if (!text || !list->items || slots < list->count + 2) {
        free(text);
        list->failed = true;
        return -1;
    }
    list->items[list->count++] = text;
    return 0;
}

__attribute__((format(printf, 1, 0))) static char *formatted(const char *format, va_list arguments)
{
    char *text;
    return vasprintf(&text, format, arguments) < 0 ? NULL : text;
}

int strlist_add(struct strlist *list, const char *text)
{
    return adopt(list, strdup(text));
}

int strlist_addf(struct strlist *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    return adopt(list, text);
}

int strlist_add_once(struct strlist *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    if (!text || strlist_find(list, text) < 0)
        return adopt(list, text);
    free(text);
    return 0;
}

int strlist_add_all(struct strlist *list, char *const *texts)
{
    for (; texts && *texts; texts++)
        if (strlist_add(list, *texts) < 0)
            return -1;
    return 0;
}

int strlist_extend(struct strlist *list, const struct strlist *more)
{
    list->failed |= more->failed;
    for (size_t i = 0; i < more->count; i++)
        if (strlist_add(list, more->items[i]) < 0)
            return -1;
    return 0;
}

int strlist_split(struct strlist *list, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        if (adopt(list, strndup(text, length)) < 0)
            return -1;
        text += length;
    }
    return 0;
}

long strlist_find(const struct strlist *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return (long)i;
    return -1;
}

const char *strlist_value(char *const *settings, const char *name)
{
    const char *value = NULL;
    for (size_t length = strlen(name); settings && *settings; settings++)
        if (strncmp(*settings, name, length) == 0 && (*settings)[length] == '=')
            value = *settings + length + 1;
    return value;
}

char *strlist_join(const struct strlist *list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i]) + strlen(separator);
    char *joined = calloc(size, 1);
    char *end = joined;
    for (size_t i = 0; joined && i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return joined;
}

void strlist_clear(struct strlist *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strlist){0};
}
