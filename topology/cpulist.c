#include "topology/cpulist.h"

#include "base/array.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = sizeof "-2147483648" };

int cpulist_add(struct cpulist *list, int id, struct error *err)
{
    return ARRAY_PUSH(list->ids, list->count, id) < 0 ? error_no_memory(err) : 0;
}

int cpulist_append(struct cpulist *list, const struct cpulist *more, struct error *err)
{
    for (size_t i = 0; i < more->count; i++)
        if (cpulist_add(list, more->ids[i], err) < 0)
            return -1;
    return 0;
}

static bool read_number(const char **text, long *number)
{
    char *end;
    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtol(*text, &end, 10);
    *text = end;
    return true;
}

static bool read_range(const char *text, const char *end, long *first, long *last)
{
    if (!read_number(&text, first))
        return false;
    *last = *first;
    if (*text != '-')
        return text == end;
    text++;
    return read_number(&text, last) && text == end;
}

static int add_range(struct cpulist *list, long first, long last, struct error *err)
{
    if (list->count + labs(last - first) >= CPULIST_LIMIT)
        return error_set(err, "a list can have at most %d entries", CPULIST_LIMIT);
    for (long id = first; id != last; id += first < last ? 1 : -1)
        if (cpulist_add(list, (int)id, err) < 0)
            return -1;
    return cpulist_add(list, (int)last, err);
}

int cpulist_parse(struct cpulist *list, const char *text, struct error *err)
{
    for (const char *end;; text = end + 1) {
        long first, last;
        end = strchrnul(text, ',');
        int shown = end - text < 40 ? (int)(end - text) : 40;
        if (!read_range(text, end, &first, &last))
            return error_set(err, "'%.*s' is not a number or a range; a list looks like 0,2,4-7",
                             shown, text);
        if (first >= CPULIST_LIMIT || last >= CPULIST_LIMIT)
            return error_set(err, "'%.*s' is too high; numbers end at %d", shown, text,
                             CPULIST_LIMIT - 1);
        if (add_range(list, first, last, err) < 0)
            return -1;
        if (!*end)
            return 0;
    }
}

long cpulist_find(const struct cpulist *list, int id)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->ids[i] == id)
            return (long)i;
    return -1;
}

int cpulist_repeated(const struct cpulist *list)
{
    for (size_t i = 1; i < list->count; i++)
        if (cpulist_find(list, list->ids[i]) < (long)i)
            return list->ids[i];
    return -1;
}

static int compare_ids(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

void cpulist_sort(struct cpulist *list)
{
    ARRAY_SORT(list->ids, list->count, compare_ids);
}

static char *format(const struct cpulist *list, const char *separator, bool shorten)
{
    size_t size = list->count * (LONGEST_NUMBER + strlen(separator)) + 1, used = 0;
    char *text = calloc(size, 1);
    for (size_t i = 0; text && i < list->count; i++) {
        size_t first = i;
        used += snprintf(text + used, size - used, "%s%d", i ? separator : "", list->ids[i]);
        while (shorten && i + 1 < list->count && list->ids[i + 1] == list->ids[i] + 1)
            i++;
        if (i > first)
            used += snprintf(text + used, size - used, "-%d", list->ids[i]);
    }
    return text;
}

char *cpulist_join(const struct cpulist *list, const char *separator)
{
    return format(list, separator, false);
}

char *cpulist_ranges(const struct cpulist *list)
{
    return format(list, ",", true);
}

const char *cpulist_brief(const struct cpulist *list, char text[static CPULIST_BRIEF_SIZE])
{
    SCOPED(cpulist_clear) struct cpulist sorted = {0};
    struct error err;
    char *ranges = NULL;
    if (cpulist_append(&sorted, list, &err) == 0) {
        cpulist_sort(&sorted);
        ranges = cpulist_ranges(&sorted);
    }
    size_t room = CPULIST_BRIEF_SIZE - strlen("...");
    if ((size_t)snprintf(text, room, "%s", !list->count ? "none" : ranges ? ranges : "...") >= room)
        memcpy(strrchr(text, ',') + 1, "...", sizeof "...");
    free(ranges);
    return text;
}

void cpulist_clear(struct cpulist *list)
{
    free(list->ids);
    *list = (struct cpulist){0};
}
