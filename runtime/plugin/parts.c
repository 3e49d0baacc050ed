#include "runtime/plugin/parts.h"

#include "base/keyed.h"
#include "perfctr/events/event_set.h"

#include <stdlib.h>
#include <string.h>

/* Its regions follow it. Each has its tag, and then each thread with its values. */
struct part_heading {
    struct part_name name;
    uint64_t size; /* without this heading */
    uint32_t thread_count, group_count;
};

struct region_heading {
    uint32_t tag_size, group, event_count, thread_count;
};

struct thread_heading {
    int64_t cpu;
    uint64_t calls;
};

static size_t values_size(size_t event_count)
{
    return (ROW_EVENTS + event_count) * sizeof(struct value);
}

static void write_region(FILE *out, const struct filed_region *region)
{
    struct region_heading heading = {strlen(region->tag) + 1, region->group, region->event_count,
                                     region->thread_count};
    fwrite(&heading, sizeof heading, 1, out);
    fwrite(region->tag, heading.tag_size, 1, out);
    for (size_t i = 0; i < region->thread_count; i++) {
        struct thread_heading thread = {region->threads[i].cpu, region->threads[i].calls};
        fwrite(&thread, sizeof thread, 1, out);
        fwrite(region->threads[i].values, values_size(region->event_count), 1, out);
    }
}

void parts_write(FILE *out, struct part_name name, const struct marker_file *totals)
{
    const struct filed_region *regions = totals->regions;
    struct part_heading heading = {name, 0, totals->thread_count, totals->group_count};
    for (size_t i = 0; i < totals->region_count; i++)
        heading.size += sizeof(struct region_heading) + strlen(regions[i].tag) + 1 +
                        regions[i].thread_count *
                            (sizeof(struct thread_heading) + values_size(regions[i].event_count));
    fwrite(&heading, sizeof heading, 1, out);
    for (size_t i = 0; i < totals->region_count; i++)
        write_region(out, &regions[i]);
}

struct cursor {
    const char *at;
    size_t left;
};

/* With a NULL `copy` it skips the bytes. */
static bool take(struct cursor *cursor, void *copy, size_t size)
{
    if (size > cursor->left)
        return false;
    if (copy)
        memcpy(copy, cursor->at, size);
    *cursor = (struct cursor){cursor->at + size, cursor->left - size};
    return true;
}

struct part {
    struct part_heading heading;
    struct cursor body;
};

struct merger {
    struct marker_file *file;
    struct keyset keys, authors, settings, tags, regions;
    struct part *parts;
    size_t part_count;
    uint64_t *rounds; /* the latest of each author */
    size_t author_count;
    uint32_t *group_counts; /* of each setting */
    size_t setting_count;
};

static bool find_part(struct merger *merger, struct cursor *all)
{
    struct part_heading heading;
    if (!take(all, &heading, sizeof heading))
        return false;
    struct part *part =
        KEYED_ELEMENT(&merger->keys, heading.name.key, merger->parts, merger->part_count);
    uint64_t *round =
        KEYED_ELEMENT(&merger->authors, heading.name.author, merger->rounds, merger->author_count);
    if (!part || !round)
        return false;
    *round = heading.name.round > *round ? heading.name.round : *round;
    if (!heading.name.author) {
        heading.name.author = part->heading.name.author;
        heading.name.round = part->heading.name.round;
    }
    *part = (struct part){heading, {all->at, heading.size}};
    return take(all, NULL, heading.size);
}

static void drop_earlier_rounds(struct merger *merger)
{
    size_t kept = 0;
    for (size_t i = 0; i < merger->part_count; i++) {
        const struct part_name *name = &merger->parts[i].heading.name;
        long author = keyset_find(&merger->authors, &name->author, sizeof name->author);
        if (name->round == merger->rounds[author])
            merger->parts[kept++] = merger->parts[i];
    }
    merger->part_count = kept;
}

static bool count_groups(struct merger *merger, struct part_heading heading)
{
    uint32_t *groups = KEYED_ELEMENT(&merger->settings, heading.name.setting, merger->group_counts,
                                     merger->setting_count);
    if (groups && heading.group_count > *groups)
        *groups = heading.group_count;
    return groups;
}

static bool merge_region(struct merger *merger, struct cursor *body, uint32_t first_group)
{
    struct marker_file *file = merger->file;
    struct region_heading heading;
    if (!take(body, &heading, sizeof heading) || heading.event_count > EVENT_SET_MAX_EVENTS)
        return false;
    const char *tag = body->at;
    if (!take(body, NULL, heading.tag_size))
        return false;
    long key[] = {keyset_add(&merger->tags, tag, heading.tag_size), first_group + heading.group,
                  heading.event_count};
    struct filed_region *region =
        key[0] < 0 ? NULL : KEYED_ELEMENT(&merger->regions, key, file->regions, file->region_count);
    if (region && merger->regions.added)
        *region = (struct filed_region){strndup(tag, heading.tag_size), (int)key[1], key[2]};
    if (!region || !region->tag)
        return false;
    for (uint32_t i = 0; i < heading.thread_count; i++) {
        struct thread_heading thread;
        struct value *values = take(body, &thread, sizeof thread)
                                   ? marker_file_add_thread(region, (int)thread.cpu, thread.calls)
                                   : NULL;
        if (!values || !take(body, values, values_size(heading.event_count)))
            return false;
    }
    return true;
}

static bool merge_part(struct merger *merger, struct part part)
{
    const uint64_t *setting = &part.heading.name.setting;
    uint32_t first_group = 0;
    for (long i = keyset_find(&merger->settings, setting, sizeof *setting); i > 0; i--)
        first_group += merger->group_counts[i - 1];
    merger->file->thread_count += part.heading.thread_count;
    while (part.body.left)
        if (!merge_region(merger, &part.body, first_group))
            return false;
    return true;
}

int parts_merge(struct marker_file *file, const char *bytes, size_t size, struct error *err)
{
    struct merger merger = {file};
    struct cursor all = {bytes, size};
    bool is_whole = true;
    while (is_whole && all.left)
        is_whole = find_part(&merger, &all);
    if (is_whole)
        drop_earlier_rounds(&merger);
    for (size_t i = 0; is_whole && i < merger.part_count; i++)
        is_whole = count_groups(&merger, merger.parts[i].heading);
    for (size_t i = 0; is_whole && i < merger.part_count; i++)
        is_whole = merge_part(&merger, merger.parts[i]);
    for (size_t i = 0; i < merger.setting_count; i++)
        file->group_count += merger.group_counts[i];
    keyset_clear(&merger.keys);
    keyset_clear(&merger.authors);
    keyset_clear(&merger.settings);
    keyset_clear(&merger.tags);
    keyset_clear(&merger.regions);
    free(merger.parts);
    free(merger.rounds);
    free(merger.group_counts);
    return is_whole ? 0 : error_set(err, "the run's totals are damaged, or memory is short");
}
