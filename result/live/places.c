#include "result/live/places.h"

#include "base/keyed.h"
#include "result/flat.h"
#include "result/live/declared.h"
#include "result/live/estimates.h"
#include "result/live/names.h"
#include "result/live/parameters.h"
#include "result/reading/values.h"
#include "result/tau/file.h"
#include "result/tau/name.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct conversion {
    struct result *result;
    struct result_rank *rank;
    const struct live_entries *entries;
    const struct description *description;
    struct resolver *resolver;
    struct crowds *crowds;
    struct error *err;

    struct live_nodes nodes;
    struct estimates estimates;
    struct declared declared;

    long *main_place;
    int first_thread;
    struct keyset threads; /* numbers `places` */
    size_t *places, place_count;
    int32_t *regions;    /* for each of the record's: its number in the result, plus one */
    int32_t *paths;      /* for each node; one that has no row passes on its parent's */
    struct keyset items; /* numbers `positions`: where a place has a row or user event */
    size_t *positions;
    size_t position_count;
};

static int32_t region_of(struct conversion *conversion, uint32_t number)
{
    if (!conversion->regions[number])
        conversion->regions[number] =
            1 + live_define_region(conversion->result, conversion->entries->regions[number],
                                   conversion->resolver, conversion->err);
    return conversion->regions[number] - 1;
}

static struct result_place *place_of(struct conversion *conversion, uint32_t layout_number)
{
    const struct live_layout *layout = conversion->entries->layouts[layout_number];
    struct result_rank *rank = conversion->rank;
    size_t *place = KEYED_ELEMENT(&conversion->threads, layout->thread, conversion->places,
                                  conversion->place_count);
    if (!place) {
        error_format(conversion->err, 0, "out of memory");
        return NULL;
    }
    if (conversion->threads.added && layout->thread == 0 && *conversion->main_place == RESULT_NONE)
        *conversion->main_place = (long)rank->place_count;
    if (conversion->threads.added)
        *place = layout->thread == 0 ? (size_t)*conversion->main_place : rank->place_count;
    if (*place < rank->place_count)
        return &rank->places[*place];
    int thread = (int)((conversion->first_thread + (int64_t)layout->thread) % INT32_MAX);
    return result_add_place(rank, PLACE_THREAD, layout->cpu, thread, conversion->err);
}

/*
 * The index of a row (by path and group) or a user event (by name and RESULT_NONE) in its place.
 * One that is new gets `count`, and the caller appends it.
 */
static long position_of(struct conversion *conversion, const struct result_place *place,
                        int32_t item, int32_t group, size_t count)
{
    int32_t key[] = {(int32_t)(place - conversion->rank->places), item, group};
    size_t *position =
        KEYED_ELEMENT(&conversion->items, key, conversion->positions, conversion->position_count);
    if (conversion->items.added)
        *position = count;
    return position ? (long)*position : error_no_memory(conversion->err);
}

/* ---- Rows ---- */

/* Why a value is absent also goes to the notes, unless the description has told it. */
static void fill_counts(struct conversion *conversion, size_t node, size_t described,
                        uint32_t first_event, struct result_row *row)
{
    struct result *result = conversion->result;
    const struct result_group *group = &result->groups[row->group];
    for (uint32_t i = 0; i < group->event_count; i++) {
        struct count count =
            estimates_count(&conversion->estimates, &conversion->nodes, node, first_event + i);
        struct value *value = &row->values[ROW_EVENTS + i];
        if (count.verdict == COUNT_NO_SOURCE && group->events[i].shared)
            count.unit = RESULT_NONE;
        *value = value_of_count(count, conversion->description->groups[described].reasons.items[i],
                                result);
        if (value->state == VALUE_ABSENT && count.verdict != COUNT_NO_SOURCE)
            result_note_absence(result, "some values are absent",
                                result_string(result, value->reason));
    }
}

static void merge_last_row(const struct result *result, struct result_place *place, size_t position)
{
    struct result_row *row = &place->rows[position], *last = &place->rows[--place->row_count];
    row->flags |= last->flags;
    row->calls += last->calls;
    row->untimed_calls += last->untimed_calls;
    bool blank = row->values[ROW_TIME].state == VALUE_ABSENT;
    for (size_t i = 0; i < result_value_count(result, row->group); i++)
        if (blank)
            row->values[i] = last->values[i];
        else if (last->values[ROW_TIME].state != VALUE_ABSENT)
            value_add(&row->values[i], last->values[i]);
    free(last->values);
}

/* A process that reads its own record, for a dump, is alive: its open timers are up to date. */
static void note_cut_short(struct conversion *conversion)
{
    struct strlist *metadata = &conversion->rank->metadata;
    if ((pid_t)conversion->entries->header->pid == getpid() ||
        tau_metadata_value(metadata, TAU_CUT_SHORT_KEY))
        return;
    strlist_add(metadata, TAU_CUT_SHORT_KEY);
    strlist_add(metadata, "yes");
    tau_note_cut_short(conversion->result);
}

/* `described` is the -g group, or LIVE_NONE for the declared work. */
static int add_row(struct conversion *conversion, size_t node, long described, uint32_t first_event)
{
    const struct live_entries *entries = conversion->entries;
    const struct node_totals *totals = &conversion->nodes.totals[node];
    int32_t path = conversion->paths[node];
    int32_t group = described == LIVE_NONE ? conversion->declared.group
                                           : conversion->description->groups[described].number;
    struct result_place *place = place_of(conversion, entries->nodes[node]->layout);
    long position = place ? position_of(conversion, place, path, group, place->row_count) : -1;
    struct result_row *row =
        position < 0 ? NULL
                     : result_add_row(conversion->result, place, path, group, conversion->err);
    if (!row)
        return -1;
    row->flags = totals->flags;
    row->calls = totals->calls;
    row->untimed_calls = totals->untimed_calls;
    if (totals->is_timed) {
        row->values[ROW_TIME] = value_measured(totals->reading.seconds);
        if (described == LIVE_NONE)
            declared_fill(&conversion->declared, entries, node, conversion->result, row->values);
        else
            fill_counts(conversion, node, (size_t)described, first_event, row);
    }
    int status =
        crowds_add(conversion->crowds, entries, &conversion->nodes, node, conversion->result,
                   (size_t)(place - conversion->rank->places), row, conversion->err);
    if (row->flags & ROW_OPEN && !live_is_marker(entries, entries->nodes[node]))
        note_cut_short(conversion);
    if ((size_t)position + 1 < place->row_count)
        merge_last_row(conversion->result, place, (size_t)position);
    return status;
}

static size_t first_group_of(const struct live_layout *layout)
{
    return layout->group == LIVE_ALL_GROUPS ? 0 : layout->group;
}

static size_t event_count_of(const struct conversion *conversion, size_t described)
{
    return conversion->result->groups[conversion->description->groups[described].number]
        .event_count;
}

/* A group that is named twice is counted once. */
static bool repeats_a_group(const struct description *description, size_t first, size_t described)
{
    while (description->groups[first].number != description->groups[described].number)
        first++;
    return first < described;
}

/* Goes from the node's path so far down to `region`, and adds the node's rows there. */
static int add_rows(struct conversion *conversion, size_t number, int32_t region)
{
    const struct live_entries *entries = conversion->entries;
    const struct live_node *node = entries->nodes[number];
    const struct live_layout *layout = entries->layouts[node->layout];
    int32_t *path = &conversion->paths[number];
    if (region < 0 || (*path = result_path(conversion->result, *path, region, conversion->err)) < 0)
        return -1;
    size_t first = first_group_of(layout);
    size_t end = layout->group == LIVE_ALL_GROUPS && !entries->switched
                     ? conversion->description->group_count
                     : first + 1;
    for (size_t group = first, event = 0; group < end; event += event_count_of(conversion, group++))
        if (!repeats_a_group(conversion->description, first, group) &&
            add_row(conversion, number, (long)group, (uint32_t)event) < 0)
            return -1;
    return declared_covers(&conversion->declared, entries, number)
               ? add_row(conversion, number, LIVE_NONE, 0)
               : 0;
}

/* A call site was timed in place of its function, which still gets its row. */
static int add_node(struct conversion *conversion, size_t number)
{
    const struct live_node *node = conversion->entries->nodes[number];
    const struct live_region *region = conversion->entries->regions[node->region];
    conversion->paths[number] =
        node->parent == LIVE_NONE ? RESULT_NONE : conversion->paths[node->parent];
    if (!conversion->nodes.totals[number].has_row)
        return 0;
    if (live_is_site(region) &&
        add_rows(conversion, number,
                 live_define_called(conversion->result, region, conversion->err)) < 0)
        return -1;
    return add_rows(conversion, number, region_of(conversion, node->region));
}

/* ---- User events ---- */

static int write_context(struct conversion *conversion, int32_t innermost, FILE *out)
{
    const struct live_node *const *nodes = conversion->entries->nodes;
    int32_t *regions = NULL;
    size_t count = 0;
    int status = 0;
    for (int32_t at = innermost; status == 0 && at != LIVE_NONE && !(nodes[at]->flags & LIVE_ROOT);
         at = nodes[at]->parent) {
        int32_t *region = ARRAY_APPEND(regions, count);
        if (!region || (*region = region_of(conversion, nodes[at]->region)) < 0)
            status = -1;
    }
    for (size_t i = count; status == 0 && i-- > 0;) {
        fputs(i + 1 == count ? " : " : " => ", out);
        tau_write_name(out, &conversion->result->regions[regions[i]]);
    }
    free(regions);
    return status;
}

static int32_t name_of(struct conversion *conversion, const struct live_user_event *event)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return error_no_memory(conversion->err);
    char *own = live_event_name(conversion->entries->regions[event->region], conversion->resolver);
    int status = own && fputs(own, out) >= 0 ? write_context(conversion, event->context, out) : -1;
    free(own);
    int32_t name = fclose(out) != 0 || status < 0
                       ? error_no_memory(conversion->err)
                       : result_text(conversion->result, text, conversion->err);
    free(text);
    return name;
}

static int add_user_event(struct conversion *conversion, const struct live_user_event *event)
{
    if (event->count == 0)
        return 0;
    int32_t name = name_of(conversion, event);
    struct result_place *place = name < 0 ? NULL : place_of(conversion, event->layout);
    long position =
        place ? position_of(conversion, place, name, RESULT_NONE, place->user_event_count) : -1;
    if (position < 0)
        return -1;
    if ((size_t)position == place->user_event_count &&
        !ARRAY_APPEND(place->user_events, place->user_event_count))
        return error_no_memory(conversion->err);
    struct result_user_event *sum = &place->user_events[position];
    sum->name = name;
    sum->minimum = sum->count && sum->minimum < event->minimum ? sum->minimum : event->minimum;
    sum->maximum = sum->count && sum->maximum > event->maximum ? sum->maximum : event->maximum;
    sum->count += event->count;
    sum->sum += event->sum;
    sum->sum_of_squares += event->sum_of_squares;
    /* An event with a context repeats one without. Older records have the peer only in the name. */
    const struct live_region *entry = conversion->entries->regions[event->region];
    int peer = event->context != LIVE_NONE || entry->address ? RESULT_NONE
               : entry->line > 0                             ? entry->line - 1
                                                             : tau_parse_peer(entry->strings);
    return result_add_traffic(conversion->rank, peer, event->count, event->sum, conversion->err);
}

/* ---- Parameters and corrections ---- */

static void fill_part(const struct conversion *conversion, const struct live_parameter *parameter,
                      enum live_parameter_part part, size_t described, struct value *values)
{
    struct reading_totals reading = conversion->nodes.totals[parameter->node].reading;
    reading.words = live_parameter_words(parameter, part);
    reading.width = parameter->width;
    reading.seconds = (double)count_of_word(reading.words[READING_TICKS]) *
                      conversion->entries->header->seconds_per_tick;
    values[ROW_TIME] = value_measured(reading.seconds);
    for (uint32_t i = 0; i < event_count_of(conversion, described); i++) {
        struct count count = count_of_event(&reading, i);
        if (count.verdict == COUNT_MEASURED)
            values[ROW_EVENTS + i] = value_of_count(count, "", conversion->result);
    }
}

static int add_parameter(const struct live_parameter *parameter, void *context)
{
    struct conversion *conversion = context;
    const struct live_node *node = conversion->entries->nodes[parameter->node];
    if (!conversion->nodes.totals[parameter->node].has_row ||
        !(parameter->calls || parameter->untimed_calls))
        return 0;
    size_t described = first_group_of(conversion->entries->layouts[node->layout]);
    size_t width = ROW_EVENTS + event_count_of(conversion, described);
    int32_t name = result_text(conversion->result, live_parameter_name(parameter), conversion->err);
    struct result_place *place = name < 0 ? NULL : place_of(conversion, node->layout);
    if (!place)
        return -1;
    struct result_parameter *added = ARRAY_APPEND(place->parameters, place->parameter_count);
    if (!added)
        return error_no_memory(conversion->err);
    *added = (struct result_parameter){region_of(conversion, node->region),
                                       conversion->description->groups[described].number,
                                       name,
                                       parameter->value,
                                       parameter->calls,
                                       parameter->untimed_calls,
                                       parameter->child_calls,
                                       calloc(2 * width, sizeof *added->values)};
    if (!added->values) {
        place->parameter_count--;
        return error_no_memory(conversion->err);
    }
    fill_part(conversion, parameter, LIVE_INCLUSIVE, described, added->values);
    fill_part(conversion, parameter, LIVE_EXCLUSIVE, described, added->values + width);
    return 0;
}

static int add_correction(struct conversion *conversion, const struct live_correction *correction)
{
    const struct live_node *node = conversion->entries->nodes[correction->node];
    const struct live_difference *by = &correction->difference;
    if (!live_corrects(correction))
        return 0;
    struct result_place *place = place_of(conversion, node->layout);
    if (!place)
        return -1;
    struct result_correction added = {region_of(conversion, node->region), by->calls,
                                      by->child_calls, by->inclusive_seconds,
                                      by->exclusive_seconds};
    return ARRAY_PUSH(place->corrections, place->correction_count, added) < 0
               ? error_no_memory(conversion->err)
               : 0;
}

static int convert(struct conversion *conversion)
{
    const struct live_entries *entries = conversion->entries;
    conversion->regions = calloc(entries->region_count + 1, sizeof *conversion->regions);
    conversion->paths = calloc(entries->node_count + 1, sizeof *conversion->paths);
    if (!conversion->regions || !conversion->paths)
        return error_no_memory(conversion->err);
    for (size_t i = 0; i < entries->layout_count; i++)
        if (first_group_of(entries->layouts[i]) >= conversion->description->group_count)
            return error_set(conversion->err, "the record uses a group that it does not describe");
    size_t event_count = 0;
    for (size_t i = 0; i < conversion->description->group_count; i++)
        event_count += event_count_of(conversion, i);
    if (live_nodes_read(&conversion->nodes, entries, conversion->err) < 0 ||
        estimates_make(&conversion->estimates, entries, &conversion->nodes, event_count,
                       conversion->err) < 0 ||
        declared_read(&conversion->declared, entries, conversion->result, conversion->err) < 0)
        return -1;
    for (size_t i = 0; i < entries->node_count; i++)
        if (add_node(conversion, i) < 0)
            return -1;
    for (size_t i = 0; i < entries->user_event_count; i++)
        if (add_user_event(conversion, entries->user_events[i]) < 0)
            return -1;
    for (size_t i = 0; i < entries->correction_count; i++)
        if (add_correction(conversion, entries->corrections[i]) < 0)
            return -1;
    return live_visit_parameters(entries, &conversion->nodes, add_parameter, conversion,
                                 conversion->err);
}

static int add_samples(struct conversion *conversion, const struct live_samples *samples)
{
    const struct live_entries *entries = conversion->entries;
    struct live_anchor *anchors = calloc(entries->node_count + 1, sizeof *anchors);
    if (!anchors)
        return error_no_memory(conversion->err);
    for (size_t i = 0; i < entries->node_count; i++) {
        const struct live_layout *layout = entries->layouts[entries->nodes[i]->layout];
        long place = keyset_find(&conversion->threads, &layout->thread, sizeof layout->thread);
        anchors[i] =
            (struct live_anchor){place < 0 ? 0 : conversion->places[place],
                                 place < 0 ? RESULT_NONE : conversion->paths[i],
                                 conversion->description->groups[first_group_of(layout)].number};
    }
    int status = live_add_samples(conversion->result, conversion->rank, samples, anchors,
                                  entries->node_count, conversion->resolver, conversion->err);
    free(anchors);
    return status;
}

/* The rows and user events that the main thread had before exec() take in those that come now. */
static int take_over_main_place(struct conversion *conversion)
{
    if (*conversion->main_place == RESULT_NONE)
        return 0;
    const struct result_place *place = &conversion->rank->places[*conversion->main_place];
    conversion->first_thread--;
    for (size_t i = 0; i < place->row_count; i++)
        if (position_of(conversion, place, place->rows[i].path, place->rows[i].group, i) < 0)
            return -1;
    for (size_t i = 0; i < place->user_event_count; i++)
        if (position_of(conversion, place, place->user_events[i].name, RESULT_NONE, i) < 0)
            return -1;
    return 0;
}

int live_add_places(struct result *result, struct result_rank *rank,
                    const struct live_entries *entries, const struct description *description,
                    const struct live_samples *samples, struct resolver *resolver,
                    struct crowds *crowds, long *main_place, struct error *err)
{
    struct conversion conversion = {result,   rank,   entries, description,
                                    resolver, crowds, err,     .main_place = main_place};
    for (size_t i = 0; i < rank->place_count; i++)
        if (rank->places[i].thread >= conversion.first_thread)
            conversion.first_thread = rank->places[i].thread + 1;
    int status = take_over_main_place(&conversion) < 0 ? -1 : convert(&conversion);
    if (status == 0 && samples->size)
        status = add_samples(&conversion, samples);
    live_nodes_clear(&conversion.nodes);
    estimates_clear(&conversion.estimates);
    declared_clear(&conversion.declared);
    free(conversion.regions);
    free(conversion.paths);
    free(conversion.positions);
    free(conversion.places);
    keyset_clear(&conversion.threads);
    keyset_clear(&conversion.items);
    return status;
}
