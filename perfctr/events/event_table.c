#include "perfctr/events/event_table.h"

#include "base/array.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_SIZE_LIMIT = 16 << 20, UNIT_DIGITS = 4 };

void definition_set_words(struct definition *definition, char *attributes)
{
    definition->words = attributes;
    definition->size = strlen(attributes);
    while (attributes)
        strsep(&attributes, " ");
}

const char *definition_next(const struct definition *definition, const char *previous)
{
    size_t offset = previous ? previous - definition->words + strlen(previous) + 1 : 0;
    return offset < definition->size ? definition->words + offset : NULL;
}

const char *definition_get(const struct definition *definition, const char *key)
{
    size_t length = strlen(key);
    for (; definition; definition = definition->class)
        for (const char *word = NULL; (word = definition_next(definition, word));)
            if (*word == *key && strncmp(word, key, length) == 0 &&
                (!word[length] || word[length] == '='))
                return word + length + (word[length] == '=');
    return NULL;
}

bool definition_lists(const struct definition *definition, const char *key, const char *item)
{
    size_t length = strlen(item);
    for (const char *list = definition_get(definition, key); list; list = strchr(list, ',')) {
        list += *list == ',';
        if (strncmp(list, item, length) == 0 && strchr(",", list[length]))
            return true;
    }
    return false;
}

bool definitions_share_pmu(const struct definition *left, const struct definition *right)
{
    const char *first = definition_get(left, "pmu"), *second = definition_get(right, "pmu");
    return first && second ? strcmp(first, second) == 0 : first == second;
}

long definition_number(const struct definition *definition, const char *key, long otherwise)
{
    const char *value = definition_get(definition, key);
    return value ? strtol(value, NULL, 0) : otherwise;
}

/* "class NAME ATTRIBUTE...", and after all of those "CLASS NAME ATTRIBUTE..." for each event. */
static int add_line(struct event_table *table, char *line, struct error *err)
{
    const char *kind = strsep(&line, " "), *name = strsep(&line, " ");
    const struct definition *class = event_table_class(table, kind);
    if (!line || (!class && (strcmp(kind, "class") != 0 || table->event_count)))
        return textfile_error(&table->file, err, "not a line of an event table");
    struct definition *definition = class ? ARRAY_APPEND(table->events, table->event_count)
                                          : ARRAY_APPEND(table->classes, table->class_count);
    if (!definition)
        return error_no_memory(err);
    *definition = (struct definition){.name = name, .class = class};
    definition_set_words(definition, line);
    return 0;
}

int event_table_open(struct event_table *table, const char *path, struct error *err)
{
    *table = (struct event_table){0};
    if (textfile_open(&table->file, path, TABLE_SIZE_LIMIT, err) < 0)
        return -1;
    for (char *line; (line = textfile_next(&table->file));)
        if (*line && *line != '#' && add_line(table, line, err) < 0)
            return -1;
    return 0;
}

void event_table_close(struct event_table *table)
{
    textfile_close(&table->file);
    free(table->classes);
    free(table->events);
}

const struct definition *event_table_class(const struct event_table *table, const char *name)
{
    for (size_t i = 0; i < table->class_count; i++)
        if (*table->classes[i].name == *name && strcmp(table->classes[i].name, name) == 0)
            return &table->classes[i];
    return NULL;
}

static int fold(char c)
{
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 'A';
    return c == '.' || c == ':' || c == '-' ? '_' : c;
}

const char *event_name_after(const char *name, const char *start)
{
    for (; *start; name++, start++)
        if (fold(*name) != fold(*start))
            return NULL;
    return name;
}

void event_name_fold(char *name)
{
    for (; *name; name++)
        *name = (char)fold(*name);
}

/* Whether the comma-separated `list` holds `name`. */
static bool lists_name(const char *list, const char *name)
{
    while (list && *list) {
        size_t length = strcspn(list, ","), same = 0;
        while (same < length && fold(list[same]) == fold(name[same]))
            same++;
        if (same == length && !name[same])
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

const struct definition *event_table_find(const struct event_table *table, const char *name,
                                          const struct definition *class)
{
    const struct definition *found = NULL, *by_other_name = NULL;
    for (size_t i = 0; i < table->event_count; i++) {
        const struct definition *event = &table->events[i];
        if (lists_name(event->name, name) && (!found || event->class == class))
            found = event;
    }
    for (size_t i = 0; i < table->event_count && !found && !by_other_name; i++)
        if (lists_name(definition_get(&table->events[i], "also"), name))
            by_other_name = &table->events[i];
    return found ? found : by_other_name;
}

struct counter event_table_counter(const struct event_table *table, const char *name)
{
    for (size_t i = 0; i < table->class_count; i++) {
        const struct definition *class = &table->classes[i];
        if (strncasecmp(name, class->name, strlen(class->name)) != 0)
            continue;
        const char *unit = name + strlen(class->name);
        size_t digits = *unit == '*' ? 1 : strspn(unit, "0123456789");
        const char *rest = unit + digits;
        if (!*rest && *unit != '*')
            return (struct counter){class, UNIT_ALL};
        bool in_unit = (fold(rest[0]) == 'C' && isdigit((unsigned char)rest[1])) ||
                       strcasecmp(rest, "FIX") == 0;
        if (digits && digits <= UNIT_DIGITS && in_unit)
            return (struct counter){class, *unit == '*' ? UNIT_EACH : (int)strtol(unit, NULL, 10)};
    }
    return (struct counter){NULL, UNIT_ALL};
}
