#include "perfctr/events/event_set.h"

#include "base/array.h"
#include "perfctr/events/program.h"
#include "perfctr/events/resolve.h"

#include <stdlib.h>

struct event_set *event_set_resolve(const struct event_target *target, const char *argument,
                                    struct error *err)
{
    SCOPED(catalog_close) struct catalog catalog = {0};
    if (catalog_open(&catalog, target, err) < 0)
        return NULL;
    struct event_set *set = calloc(1, sizeof *set);
    int status = set ? resolve_argument(&catalog, argument, set, err) : error_no_memory(err);
    if (status == 0)
        return set;
    event_set_free(set);
    return NULL;
}

void event_set_free(struct event_set *set)
{
    if (!set)
        return;
    for (size_t i = 0; i < set->event_count; i++)
        event_clear(&set->events[i]);
    for (size_t i = 0; i < set->metric_count; i++) {
        free(set->metrics[i].name);
        free(set->metrics[i].formula);
        free(set->metrics[i].words);
    }
    free(set->events);
    free(set->metrics);
    free(set->name);
    free(set->summary);
    free(set->help);
    strlist_clear(&set->notes);
    free(set);
}

int32_t event_set_define(const struct event_set *set, struct result *result, struct error *err)
{
    SCOPED_FREE struct result_event *events = array_new(set->event_count, sizeof *events);
    SCOPED_FREE struct result_metric *metrics = array_new(set->metric_count, sizeof *metrics);
    for (size_t i = 0; events && i < set->event_count; i++) {
        const struct event *event = &set->events[i];
        events[i] = (struct result_event){event->name, event->counter, event->scope != EVENT_THREAD,
                                          event->share_of};
    }
    for (size_t i = 0; metrics && i < set->metric_count; i++)
        metrics[i] = (struct result_metric){set->metrics[i].name, set->metrics[i].formula,
                                            set->metrics[i].words};

    struct result_group group = {set->name, events, set->event_count, metrics, set->metric_count};
    return events && metrics ? result_group(result, &group, err) : error_no_memory(err);
}

int event_set_list_groups(const struct event_target *target, struct strlist *names,
                          struct error *err)
{
    SCOPED(catalog_close) struct catalog catalog = {0};
    if (catalog_open(&catalog, target, err) < 0)
        return -1;
    catalog_list_groups(&catalog, names);
    return names->failed ? error_no_memory(err) : 0;
}
