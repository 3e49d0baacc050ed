#include "runtime/core/shared.h"

#include "base/keyset.h"
#include "perfctr/units/stretch.h"
#include "runtime/core/process.h"
#include "runtime/core/warn.h"

#include <string.h>

/* The same in every process. */
static uint64_t key_of(const struct region *region)
{
    uint64_t parts[] = {region->kind, region->address,
                        keyset_hash(region->name, strlen(region->name)),
                        keyset_hash(region->file, region->address ? strlen(region->file) : 0)};
    return keyset_hash(parts, sizeof parts);
}

bool shared_prepare(struct worker *worker, struct node *node)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const struct meter *meter = &worker->track->meter;
    node->stretches = arena_allocate(&worker->arena, PLACE_MOST_UNITS * sizeof(struct stretch *));
    for (uint32_t i = 0; node->stretches && i < meter->place.unit_count; i++) {
        const struct unit *unit = meter->readers[i].unit;
        if (unit &&
            !(node->stretches[i] = stretch_find(unit, key_of(node->region), worker->standing)) &&
            !atomic_flag_test_and_set(&warned))
            warn_user("socket-wide counts are absent for further regions: the limit is %u",
                      unit->table->capacity);
    }
    return node->stretches;
}

void shared_enter(struct worker *worker, struct node *node)
{
    struct meter *meter = &worker->track->meter;
    node->is_inside = true;
    for (uint32_t i = 0; i < meter->place.unit_count; i++)
        if (node->stretches[i])
            stretch_enter(node->stretches[i], &meter->readers[i]);
}

ALWAYS_INLINE void note_loss(const struct track *track, uint32_t unit)
{
    const struct unit_reader *reader = &track->meter.readers[unit];
    if (reader->lost)
        place_fail_sources(live_sources(track->layout), track->layout->source_count,
                           track->meter.place.units[unit].word, reader->unit->planned->width,
                           reader->lost);
}

void shared_leave(struct worker *worker, struct node *node, bool counts)
{
    struct meter *meter = &worker->track->meter;
    node->is_inside = false;
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        if (!node->stretches[i])
            continue;
        stretch_leave(node->stretches[i], &meter->readers[i],
                      counts ? node->totals->words + meter->place.units[i].word : NULL);
        if (atomic_load_explicit(&meter->readers[i].unit->table->has_switched,
                                 memory_order_relaxed))
            process_keep_to_one_group();
        note_loss(worker->track, i);
    }
}

void shared_take(struct worker *worker, struct node *node)
{
    struct meter *meter = &worker->track->meter;
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        if (!node->stretches[i])
            continue;
        stretch_take(node->stretches[i], &meter->readers[i],
                     node->totals->words + meter->place.units[i].word);
        note_loss(worker->track, i);
    }
}

/* Others may still be in a region that this thread has left. */
static void catch_up(struct worker *worker, const struct node *node, uint32_t unit)
{
    struct meter *meter = &worker->track->meter;
    if (!node->is_inside && node->totals->calls > 0)
        stretch_catch_up(node->stretches[unit], &meter->readers[unit],
                         node->totals->words + meter->place.units[unit].word);
}

bool shared_totals(struct worker *worker, const struct node *node, uint64_t *words)
{
    const struct meter *meter = &worker->track->meter;
    bool has_room = true;
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        has_room &= node->stretches[i] || !meter->readers[i].unit;
        if (!node->stretches[i])
            continue;
        catch_up(worker, node, i);
        stretch_totals(node->stretches[i], meter->readers[i].unit, worker->standing,
                       words + meter->place.units[i].word);
    }
    return has_room;
}

void shared_reset(struct worker *worker, const struct node *node)
{
    const struct meter *meter = &worker->track->meter;
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        if (!node->stretches[i])
            continue;
        catch_up(worker, node, i);
        stretch_forget(node->stretches[i], meter->readers[i].unit,
                       node->totals->words + meter->place.units[i].word);
    }
}

void shared_read(struct worker *worker, uint64_t *reading)
{
    struct meter *meter = &worker->track->meter;
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        struct unit_reader *reader = &meter->readers[i];
        if (reader->unit && unit_read(reader) == 0)
            memcpy(reading + meter->place.units[i].word, reader->words,
                   reader->unit->planned->width * sizeof *reading);
    }
}
