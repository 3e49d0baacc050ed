#include "perfctr/events/group_text.h"

#include "base/array.h"
#include "perfctr/events/event.h"

#include <stdlib.h>
#include <string.h>

int group_text_add_event(struct group_text *group, const char *name, const char *counter,
                         size_t line, struct error *err)
{
    if (group->event_count == EVENT_SET_MAX_EVENTS)
        return error_set(err, "more than the limit of %d events", EVENT_SET_MAX_EVENTS);
    if (strlen(name) > GROUP_WORD_LIMIT || (counter && strlen(counter) > GROUP_WORD_LIMIT))
        return error_set(err, "an event or counter is longer than the limit of %d bytes",
                         GROUP_WORD_LIMIT);
    struct event_request *event = ARRAY_APPEND(group->events, group->event_count);
    if (!event)
        return error_no_memory(err);
    *event = (struct event_request){strdup(name), counter ? strdup(counter) : NULL, line};
    return !event->name || (counter && !event->counter) ? error_no_memory(err) : 0;
}

void group_text_clear(struct group_text *group)
{
    for (size_t i = 0; i < group->event_count; i++) {
        free(group->events[i].name);
        free(group->events[i].counter);
    }
    for (size_t i = 0; i < group->metric_count; i++) {
        free(group->metrics[i].name);
        free(group->metrics[i].formula);
        free(group->metrics[i].words);
    }
    free(group->events);
    free(group->metrics);
    free(group->summary);
    free(group->help);
    *group = (struct group_text){0};
}
