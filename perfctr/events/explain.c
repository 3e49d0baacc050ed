/* --explain. */
#include "perfctr/events/listing.h"

#include "base/escape.h"
#include "base/table.h"
#include "perfctr/events/resolve.h"

#include <stdlib.h>

static const char *const STATUS[] = {
    [EVENT_OK] = "ok",
    [EVENT_ABSENT] = "absent",
    [EVENT_PLACEHOLDER] = "ok",
    [EVENT_UNKNOWN] = "unknown",
};

static void add_row(struct table *table, const char *event, const char *counter, const char *pmu,
                    const char *encoding, const char *status)
{
    table_row(table);
    table_label(table, "%s", event);
    table_label(table, "%s", counter);
    table_label(table, "%s", pmu);
    table_label(table, "%s", encoding);
    table_label(table, "%s", status);
}

static void add_events(struct table *table, const struct event_set *set)
{
    for (size_t i = 0; i < set->event_count; i++) {
        const struct event *event = &set->events[i];
        char *const *pairs = event->explanation.items;
        if (event->explanation.count == 0)
            add_row(table, event->name, event->counter, "", "", STATUS[event->status]);
        for (size_t j = 0; j + 1 < event->explanation.count; j += 2)
            add_row(table, event->name, event->counter, pairs[j], pairs[j + 1],
                    STATUS[event->status]);
    }
}

static void write_lines(const struct strlist *lines, FILE *out)
{
    for (size_t i = 0; i < lines->count; i++)
        escape_line(out, "", lines->items[i]);
}

static int write_text(const struct event_set *set, size_t number, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    SCOPED(strlist_clear) struct strlist lines = {0};
    add_row(&table, "Event", "Counter", "PMU", "Encoding", "Status");
    add_events(&table, set);
    for (size_t i = 0; i < set->event_count; i++)
        if (set->events[i].status == EVENT_ABSENT)
            strlist_add_once(&lines, "Absent: %s", set->events[i].reason);
    for (size_t i = 0; i < set->metric_count; i++)
        strlist_addf(&lines, "%s = %s", set->metrics[i].name, set->metrics[i].formula);

    fprintf(out, "%sGroup %zu: ", number > 1 ? "\n" : "", number);
    escape_line(out, "", set->name);
    int status = table_write_text(&table, out, err);
    write_lines(&lines, out);
    write_lines(&set->notes, out);
    return status;
}

int listing_explain(const struct event_target *target, const struct strlist *arguments, bool csv,
                    FILE *out, struct error *err)
{
    SCOPED(catalog_close) struct catalog catalog = {0};
    SCOPED(table_clear) struct table records = {0};
    int status = 0;
    if (catalog_open(&catalog, target, err) < 0)
        return -1;
    add_row(&records, "event", "counter", "pmu", "encoding", "status");
    for (size_t i = 0; i < arguments->count && status >= 0; i++) {
        struct event_set *set = calloc(1, sizeof *set);
        int outcome =
            set ? resolve_argument(&catalog, arguments->items[i], set, err) : error_no_memory(err);
        if (outcome >= 0 && csv)
            add_events(&records, set);
        else if (outcome >= 0 && write_text(set, i + 1, out, err) < 0)
            outcome = -1;
        if (outcome != 0)
            status = outcome;
        event_set_free(set);
    }
    if (csv && status >= 0 && table_write_csv(&records, 0, out, err) < 0)
        return -1;
    return status == 0 ? 0 : -1;
}
