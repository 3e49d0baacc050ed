#include "result/live/entries.h"

#include "base/array.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1 << 30 };

const char *live_next_string(const char *string)
{
    return string + strlen(string) + 1;
}

static bool has_strings(const struct live_entry *entry, size_t offset, int count)
{
    for (; count > 0; count--) {
        const char *text = (const char *)entry + offset;
        const char *end = offset < entry->size ? memchr(text, 0, entry->size - offset) : NULL;
        if (!end)
            return false;
        offset += (size_t)(end - text) + 1;
    }
    return true;
}

static bool is_sound_region(const struct live_region *region)
{
    return has_strings(&region->entry, sizeof *region, 3) && region->kind <= LIVE_DISCARDED &&
           region->line >= 0;
}

static bool is_sound_layout(const struct live_layout *layout)
{
    if (layout->entry.size < sizeof *layout || layout->width == 0 ||
        layout->thread >= MOST_THREADS || layout->cpu < LIVE_NONE ||
        layout->entry.size < sizeof *layout + 2 * sizeof(uint64_t) * layout->width +
                                 sizeof(struct count_source) * layout->source_count)
        return false;
    for (uint32_t i = 0; i < layout->source_count; i++)
        if (!isfinite(live_sources(layout)[i].scale))
            return false;
    return true;
}

static bool is_node_of(const struct live_entries *entries, int32_t node, uint32_t layout)
{
    return node == LIVE_NONE || (node >= 0 && (size_t)node < entries->node_count &&
                                 entries->nodes[node]->layout == layout);
}

static bool is_sound_node(const struct live_entries *entries, const struct live_node *node)
{
    return node->entry.size >= sizeof *node && node->layout < entries->layout_count &&
           node->region < entries->region_count &&
           is_node_of(entries, node->parent, node->layout) && node->width > 0 &&
           node->width <= entries->layouts[node->layout]->width &&
           node->entry.size >= sizeof *node + 2 * sizeof(uint64_t) * node->width;
}

static bool is_sound_user_event(const struct live_entries *entries,
                                const struct live_user_event *event)
{
    return event->entry.size >= sizeof *event && event->layout < entries->layout_count &&
           event->region < entries->region_count &&
           is_node_of(entries, event->context, event->layout);
}

static bool is_sound_work(const struct live_entries *entries, const struct live_work *work)
{
    return work->entry.size >= sizeof *work && work->node >= 0 &&
           (size_t)work->node < entries->node_count;
}

static const struct live_region *new_region_of(const struct live_renaming *renaming)
{
    return (const void *)(renaming + 1);
}

static bool is_sound_renaming(const struct live_entries *entries,
                              const struct live_renaming *renaming)
{
    return renaming->entry.size >= sizeof *renaming + sizeof(struct live_region) &&
           renaming->region < entries->region_count &&
           new_region_of(renaming)->entry.size <= renaming->entry.size - sizeof *renaming &&
           is_sound_region(new_region_of(renaming));
}

static bool is_sound_correction(const struct live_entries *entries,
                                const struct live_correction *correction)
{
    const struct live_difference *by = &correction->difference;
    return correction->entry.size >= sizeof *correction &&
           (uint32_t)correction->node < entries->node_count &&
           isfinite(by->calls + by->child_calls + by->inclusive_seconds + by->exclusive_seconds);
}

static bool is_sound_parameter(const struct live_entries *entries,
                               const struct live_parameter *parameter)
{
    return parameter->entry.size >= sizeof *parameter &&
           (uint32_t)parameter->node < entries->node_count && parameter->width > 0 &&
           parameter->width <= entries->nodes[parameter->node]->width &&
           parameter->state <= LIVE_PASS_UNTIMED &&
           has_strings(&parameter->entry, live_parameter_size(parameter->width), 1);
}

static bool is_sound_site(const struct live_entries *entries, const struct live_site *site)
{
    return site->entry.size >= sizeof *site && site->region < entries->region_count;
}

static bool is_sound_activity(const struct live_entries *entries,
                              const struct live_activity *activity)
{
    return activity->entry.size >= sizeof *activity &&
           (activity->timer == LIVE_NONE || (uint32_t)activity->timer < entries->region_count);
}

static bool is_sound_specimens(const struct live_specimens *specimens)
{
    return specimens->entry.size >= sizeof *specimens && specimens->count <= SITE_SPECIMENS;
}

bool live_is_sound_process(const struct live_process *process)
{
    return process->entry.type == LIVE_PROCESS && process->entry.size >= sizeof *process &&
           process->run.size >= 0 && process->job_size >= 0 && process->context >= 0 &&
           process->image >= 0 && process->ending <= LIVE_SIGNALLED &&
           process->exit_status >= LIVE_NONE;
}

/* Entries of an unknown type are skipped, so that a later release can add some. */
static bool is_sound(const struct live_entries *entries, const struct live_entry *entry)
{
    switch (entry->type) {
    case 0:
        return false;
    case LIVE_DESCRIPTION:
    case LIVE_METADATA:
        return has_strings(entry, sizeof(struct live_text), 2);
    case LIVE_REGION:
        return is_sound_region((const void *)entry);
    case LIVE_LAYOUT:
        return is_sound_layout((const void *)entry);
    case LIVE_NODE:
        return is_sound_node(entries, (const void *)entry);
    case LIVE_USER_EVENT:
        return is_sound_user_event(entries, (const void *)entry);
    case LIVE_WORK:
        return is_sound_work(entries, (const void *)entry);
    case LIVE_PROCESS:
        return live_is_sound_process((const void *)entry);
    case LIVE_SITE:
        return is_sound_site(entries, (const void *)entry);
    case LIVE_ACTIVITY:
        return is_sound_activity(entries, (const void *)entry);
    case LIVE_WAIT:
        return entry->size >= sizeof(struct live_wait);
    case LIVE_SPECIMENS:
        return is_sound_specimens((const void *)entry);
    case LIVE_RENAMING:
        return is_sound_renaming(entries, (const void *)entry);
    case LIVE_CORRECTION:
        return is_sound_correction(entries, (const void *)entry);
    case LIVE_PARAMETER:
        return is_sound_parameter(entries, (const void *)entry);
    default:
        return true;
    }
}

static bool list(void *items_address, size_t *count, const struct live_entry *entry)
{
    void *item = array_append(items_address, count, sizeof entry);
    if (item)
        memcpy(item, &entry, sizeof entry);
    return item;
}

static bool add(struct live_entries *entries, const struct live_entry *entry)
{
    switch (entry->type) {
    case LIVE_DESCRIPTION:
        entries->description = ((const struct live_text *)entry)->strings;
        return true;
    case LIVE_METADATA:
        return list(&entries->metadata, &entries->metadata_count, entry);
    case LIVE_REGION:
        return list(&entries->regions, &entries->region_count, entry);
    case LIVE_LAYOUT:
        return list(&entries->layouts, &entries->layout_count, entry);
    case LIVE_NODE:
        return list(&entries->nodes, &entries->node_count, entry);
    case LIVE_USER_EVENT:
        return list(&entries->user_events, &entries->user_event_count, entry);
    case LIVE_PROCESS:
        entries->process = (const void *)entry;
        return true;
    case LIVE_SWITCHED:
        entries->switched = true;
        return true;
    case LIVE_WORK:
        return list(&entries->works, &entries->work_count, entry);
    case LIVE_SITE:
        return list(&entries->sites, &entries->site_count, entry);
    case LIVE_ACTIVITY:
        return list(&entries->activities, &entries->activity_count, entry);
    case LIVE_WAIT:
        return list(&entries->waits, &entries->wait_count, entry);
    case LIVE_SPECIMENS:
        return list(&entries->specimens, &entries->specimens_count, entry);
    case LIVE_RENAMING:
        entries->regions[((const struct live_renaming *)entry)->region] =
            new_region_of((const void *)entry);
        return true;
    case LIVE_CORRECTION:
        return list(&entries->corrections, &entries->correction_count, entry);
    case LIVE_PARAMETER:
        return list(&entries->parameters, &entries->parameter_count, entry);
    default:
        return true;
    }
}

int live_check_header(const struct live_header *header, struct error *err)
{
    if (memcmp(header->magic, LIVE_MAGIC, sizeof LIVE_MAGIC) != 0)
        return error_set(err, "not a live record");
    if (header->format < LIVE_OLDEST_FORMAT || header->format > LIVE_FORMAT)
        return error_set(err, "a live record of format %u; this release reads formats %d to %d",
                         header->format, LIVE_OLDEST_FORMAT, LIVE_FORMAT);
    if (header->rank < 0 || header->used < sizeof *header || !isfinite(header->seconds_per_tick) ||
        header->seconds_per_tick <= 0 || !memchr(header->host, 0, sizeof header->host))
        return error_set(err, "the record's header is damaged");
    return 0;
}

int live_entries_scan(struct live_entries *entries, const void *bytes, size_t size,
                      struct error *err)
{
    const struct live_header *header = bytes;
    if (size == 0 ||
        (size >= sizeof *header && !header->magic[0] && header->used <= sizeof *header))
        return 0;
    if (size < sizeof *header)
        return error_set(err, "the record is cut short");
    if (live_check_header(header, err) < 0)
        return -1;
    entries->header = header;
    size_t end = header->used < size ? header->used : size;
    for (size_t at = sizeof *header; at < header->used;) {
        const struct live_entry *entry = (const void *)((const char *)bytes + at);
        bool fits = end - at >= sizeof *entry && entry->size <= end - at;
        if (!fits && size < header->used)
            return error_set(err, "the record is cut short at byte %zu", size);
        if (!fits || entry->size == 0 || entry->size % sizeof(uint64_t) ||
            !is_sound(entries, entry))
            return error_set(err, "the record is damaged at byte %zu", at);
        if (!add(entries, entry))
            return error_no_memory(err);
        at += entry->size;
    }
    return 0;
}

void live_entries_clear(struct live_entries *entries)
{
    free(entries->metadata);
    free(entries->regions);
    free(entries->layouts);
    free(entries->nodes);
    free(entries->user_events);
    free(entries->works);
    free(entries->sites);
    free(entries->activities);
    free(entries->waits);
    free(entries->specimens);
    free(entries->corrections);
    free(entries->parameters);
    *entries = (struct live_entries){0};
}
