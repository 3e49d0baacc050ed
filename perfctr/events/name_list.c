#include "perfctr/events/name_list.h"

#include "base/array.h"
#include "perfctr/events/event_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `line` is "PMU] PREFIX" or "PMU DOUBT] PREFIX". */
static bool read_heading(char *line, struct listed_event *section)
{
    char *inside = strsep(&line, "]");
    if (!line)
        return false;
    section->pmu = strsep(&inside, " ");
    section->prefix = line + (*line == ' ');
    section->doubt = inside ? inside : "";
    return *section->pmu &&
           (!inside || strcmp(inside, "unconfirmed") == 0 || strcmp(inside, "incomplete") == 0);
}

static bool read_event(char *line, struct listed_event *event)
{
    event->name = strsep(&line, " ");
    event->code = line;
    return event->pmu && line && strchr(line, ' ') &&
           strlen(event->prefix) + strlen(event->name) < LISTED_NAME_SIZE &&
           strlen(line) + sizeof "event=0x,umask=0x" < LISTED_TERMS_SIZE;
}

int name_list_open(struct name_list *list, const char *path, struct error *err)
{
    struct listed_event event = {0};
    *list = (struct name_list){0};
    if (textfile_open(&list->file, path, NAME_LIST_SIZE_LIMIT, err) < 0)
        return -1;
    for (char *line; (line = textfile_next(&list->file));) {
        if (!*line || *line == '#')
            continue;
        if (!(*line == '[' ? read_heading(line + 1, &event) : read_event(line, &event)))
            return textfile_error(&list->file, err, "not a line of a list of events");
        if (*line != '[' && ARRAY_PUSH(list->events, list->count, event) < 0)
            return error_no_memory(err);
    }
    return 0;
}

void name_list_close(struct name_list *list)
{
    textfile_close(&list->file);
    free(list->events);
    *list = (struct name_list){0};
}

void listed_terms(const struct listed_event *event, char text[static LISTED_TERMS_SIZE])
{
    const char *umask = strchr(event->code, ' ') + 1, *others = strchrnul(umask, ' ');
    snprintf(text, LISTED_TERMS_SIZE, "event=0x%.*s,umask=0x%.*s,%s",
             (int)(umask - 1 - event->code), event->code, (int)(others - umask), umask,
             others + (*others == ' '));
}

void listed_short_name(const struct listed_event *event, char name[static LISTED_NAME_SIZE])
{
    snprintf(name, LISTED_NAME_SIZE, "%s", event->name);
    event_name_fold(name);
}
