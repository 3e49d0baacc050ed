#include "analyze/counting.h"

#include "base/array.h"
#include "perfctr/counters/probe.h"
#include "result/flat.h"
#include "result/usage.h"

#include <string.h>

/* Without the first there are no counters at all. */
static const struct wanted_group {
    const char *argument;
    bool is_shared;
    const char *without_shares; /* the group for a PMU that lacks its top-down shares */
} WANTED[COUNTING_MOST_GROUPS] = {{"instructions,cycles,branch-misses,cache-misses"},
                                  {"TMA", .without_shares = "TMA_L1"},
                                  {"FLOPS_DP"},
                                  {"MEM", true},
                                  {"ENERGY", true}};

/* Whether any event can be had that is particular to the group. */
static bool is_of_use(const struct event_set *group, const struct wanted_group *wanted,
                      struct error *why)
{
    error_format(why, 0, "this CPU has no such counters");
    for (size_t i = group->event_count; i-- > 0;) {
        const struct event *event = &group->events[i];
        bool is_particular =
            wanted == WANTED || (!event->is_general && !event->is_implied &&
                                 wanted->is_shared == (event->scope != EVENT_THREAD));
        if (!is_particular || event->status == EVENT_PLACEHOLDER || event->beyond_perf ||
            event->not_in_model)
            continue;
        struct counter_choice choice = counter_choose(event, false);
        if (choice.source != COUNTER_NO_SOURCE && choice.encodings != &event->alternative)
            return true;
        if (choice.source == COUNTER_NO_SOURCE)
            error_format(why, 0, "%s", choice.reason);
    }
    return false;
}

/* The number of its first top-down share, or RESULT_NONE. */
static long first_share(const struct event_set *group)
{
    for (size_t i = 0; i < group->event_count; i++)
        if (group->events[i].share_of)
            return (long)i;
    return RESULT_NONE;
}

static bool lacks_shares(const struct event_set *group)
{
    long share = first_share(group);
    return share != RESULT_NONE && group->events[share].status == EVENT_ABSENT;
}

static struct event_set *resolve_wanted(const struct event_target *target,
                                        const struct wanted_group *wanted, struct error *why)
{
    struct event_set *group = event_set_resolve(target, wanted->argument, why);
    if (!group || !wanted->without_shares || !lacks_shares(group))
        return group;
    event_set_free(group);
    return event_set_resolve(target, wanted->without_shares, why);
}

void counting_choose(struct counting *counting, const struct result_machine *machine)
{
    struct event_target target = {machine->architecture, machine->clock_hz};
    for (const struct wanted_group *it = WANTED; it < WANTED + ARRAY_LENGTH(WANTED); it++) {
        struct error why;
        if (*counting->no_core.message && !it->is_shared)
            continue;
        struct event_set *group = resolve_wanted(&target, it, &why);
        if (!group)
            error_format(&why, 0, "Corescope knows no such counters of this CPU");
        if (group && is_of_use(group, it, &why)) {
            counting->groups[counting->group_count++] = group;
            continue;
        }
        event_set_free(group);
        if (it == WANTED)
            counting->no_core = why;
        else if (it->is_shared && !*counting->no_socket.message)
            counting->no_socket = why;
    }
}

void counting_open(struct counting *counting, struct counter_site site, struct result *result)
{
    counting->site = site;
    if (!counting->group_count)
        return;
    counting->set =
        counter_set_open((const struct event_set *const *)counting->groups, counting->group_count,
                         &counting->site, result, &counting->no_core);
    if (counting->set)
        counter_set_start(counting->set);
}

double counting_poll(struct counting *counting)
{
    double period = counting->set ? counter_set_poll_period(counting->set) : INFINITY;
    if (isfinite(period))
        counter_set_poll(counting->set);
    return period;
}

void counting_end_start_up(struct counting *counting)
{
    if (counting->set)
        counter_set_read(counting->set);
}

void counting_stop(struct counting *counting)
{
    if (counting->set)
        counter_set_stop(counting->set);
}

/* The first share among a row's values if it is absent, else NULL. */
static const struct value *absent_share(const struct event_set *group, const struct value *values)
{
    long share = first_share(group);
    const struct value *value = share == RESULT_NONE ? NULL : &values[ROW_EVENTS + share];
    return value && value->state == VALUE_ABSENT ? value : NULL;
}

/* The first group's first event; NaN if that is absent. */
static double instructions_in(const struct counting *counting, size_t column, struct result *result,
                              int32_t first_group)
{
    struct value values[result_value_count(result, first_group)];
    counter_set_row(counting->set, COUNTER_LAST, 0, column, values);
    return values[ROW_EVENTS].state == VALUE_ABSENT ? NAN : (double)values[ROW_EVENTS].number;
}

/*
 * Top-down shares are coarse on a CPU that the program only passed through, as at its start. Such
 * CPUs are left out while they hardly count, and do not take the shares of the others with them.
 */
static void add_columns(const struct counting *counting, size_t group, struct result *result,
                        struct result_place *place)
{
    static const double NEGLIGIBLE = 0.03;
    struct result_row *row = &place->rows[place->row_count - 1];
    struct value column[result_value_count(result, row->group)];
    size_t count = site_column_count(&counting->site), added = 0;
    double spare = 0;
    for (size_t i = 0; i < count && group > 0; i++)
        spare += NEGLIGIBLE * instructions_in(counting, i, result, place->rows->group);
    for (size_t i = 0; i < count; i++) {
        counter_set_row(counting->set, COUNTER_LAST, group, i, column);
        double weight = absent_share(counting->groups[group], column)
                            ? instructions_in(counting, i, result, place->rows->group)
                            : INFINITY;
        if (weight < spare)
            spare -= weight;
        else if (added++)
            values_add_beside(row->values, column, ARRAY_LENGTH(column));
        else
            memcpy(row->values, column, sizeof column);
    }
}

static int add_row(const struct counting *counting, size_t group, struct result *result,
                   struct result_place *place, struct error *err)
{
    int32_t path = result_program_path(result, err);
    int32_t number = path < 0 ? -1 : event_set_define(counting->groups[group], result, err);
    struct result_row *row = number < 0 ? NULL : result_add_row(result, place, path, number, err);
    if (!row)
        return -1;
    row->calls = 1;
    add_columns(counting, group, result, place);
    return 0;
}

static void add_reason(struct strlist *metadata, const char *key, const struct error *reason)
{
    if (*reason->message) {
        strlist_add(metadata, key);
        strlist_add(metadata, reason->message);
    }
}

static void tell_absent_shares(const struct counting *counting, const struct result *result,
                               const struct result_place *place, struct strlist *metadata)
{
    for (size_t i = 0; i < counting->group_count; i++) {
        const struct value *share = absent_share(counting->groups[i], place->rows[i].values);
        if (share) {
            strlist_add(metadata, USAGE_NO_TOP_DOWN);
            strlist_add(metadata, result_string(result, share->reason));
        }
    }
}

int counting_describe(const struct counting *counting, struct result *result,
                      struct result_rank *rank, struct error *err)
{
    add_reason(&rank->metadata, USAGE_NO_CORE_COUNTERS, &counting->no_core);
    add_reason(&rank->metadata, USAGE_NO_SOCKET_COUNTERS, &counting->no_socket);
    if (!counting->set)
        return 0;
    if (counter_set_has_strayed(counting->set)) {
        strlist_add(&rank->metadata, USAGE_NO_CORE_COUNTERS);
        strlist_add(&rank->metadata, "the program left the CPUs that it was started on");
        return 0;
    }
    struct result_place *place = result_add_place(rank, PLACE_PROCESS, RESULT_NONE, 0, err);
    for (size_t i = 0; place && i < counting->group_count; i++)
        if (add_row(counting, i, result, place, err) < 0)
            return -1;
    if (!place)
        return -1;
    tell_absent_shares(counting, result, place, &rank->metadata);
    return 0;
}

void counting_clear(struct counting *counting)
{
    counter_set_close(counting->set);
    for (size_t i = 0; i < counting->group_count; i++)
        event_set_free(counting->groups[i]);
}
