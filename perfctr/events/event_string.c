#include "perfctr/events/group_text.h"

#include "perfctr/events/published.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A label in the style of LIKWID's counters, such as RBOX0C1, whose class the table may lack. */
static bool looks_like_counter(const char *word)
{
    size_t length = strlen(word);
    return length > 1 && isupper((unsigned char)word[0]) &&
           isdigit((unsigned char)word[length - 1]) &&
           strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == length;
}

/* Whether the text before `end` names an event. `item` is the same afterwards. */
static bool ends_event(const struct catalog *catalog, const char *item, char *end)
{
    SCOPED(strlist_clear) struct strlist places = {0};
    char held = *end;
    *end = '\0';
    bool in_table = event_table_find(&catalog->table, item, NULL);
    if (!in_table)
        published_list_places(catalog, item, &places);
    *end = held;
    return in_table || places.count;
}

/* Whether the field after `colon` is a counter. */
static bool starts_counter(const struct catalog *catalog, const char *item, char *colon)
{
    char field[GROUP_WORD_LIMIT + 1];
    snprintf(field, sizeof field, "%.*s", (int)strcspn(colon + 1, ":"), colon + 1);
    /* A class without a number could be one of libpfm4's unit masks, such as SW. */
    if (event_table_counter(&catalog->table, field).class)
        return strpbrk(field, "0123456789") || strcasestr(field, "FIX") ||
               ends_event(catalog, item, colon);
    return looks_like_counter(field) && ends_event(catalog, item, colon) &&
           !ends_event(catalog, item, colon + 1 + strlen(field));
}

static int add_item(struct group_text *group, char *item, const struct catalog *catalog,
                    struct error *err)
{
    if (!*item)
        return 0;
    for (char *colon = strchr(item, ':'); colon && colon - item <= GROUP_WORD_LIMIT;
         colon = strchr(colon + 1, ':')) {
        if (starts_counter(catalog, item, colon)) {
            *colon = '\0';
            return group_text_add_event(group, item, colon + 1, 0, err);
        }
    }
    return group_text_add_event(group, item, NULL, 0, err);
}

int group_text_parse(struct group_text *group, const char *text, const struct catalog *catalog,
                     struct error *err)
{
    char *item = malloc(strlen(text) + 1);
    size_t length = 0;
    bool in_terms = false;
    int status = item ? 0 : error_no_memory(err);

    for (const char *next = text; status == 0; next++) {
        if (*next && (*next != ',' || in_terms)) {
            in_terms ^= *next == '/';
            if (!isspace((unsigned char)*next))
                item[length++] = *next;
            continue;
        }
        item[length] = '\0';
        length = 0;
        status = add_item(group, item, catalog, err);
        if (!*next)
            break;
    }
    free(item);
    if (status == 0 && group->event_count == 0)
        return error_set(err, "'%s' names no group or event", text);
    return status;
}
