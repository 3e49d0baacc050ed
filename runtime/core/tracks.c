#include "runtime/core/tracks.h"

#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/passes.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/units.h"
#include "runtime/core/workers.h"

#include <string.h>

enum { COST_TRIALS = 4 };

static struct region no_region = {.kind = LIVE_TIMER, .name = "", .file = "", .label = ""};

/* The CPU whose units the thread has. Under -C, one that is not pinned yet will be on the first. */
static int home_of(const struct worker *worker)
{
    const struct brief *brief = process_setup()->brief;
    return worker->cpu != LIVE_NONE ? worker->cpu : brief->cpu_count ? *brief_cpus(brief) : 0;
}

/* As the columns are ordered: by rank, by the CPU's place in the list, and by number. */
uint64_t tracks_standing(const struct worker *worker)
{
    const struct brief *brief = process_setup()->brief;
    uint64_t position = 0;
    while (position < brief->cpu_count && brief_cpus(brief)[position] != home_of(worker))
        position++;
    return (uint64_t)brief->rank << 39 | position << 24 |
           ((uint64_t)worker->thread.number & 0xffffff);
}

struct track *tracks_open(struct worker *worker, uint32_t group)
{
    struct track *track = arena_allocate(&worker->arena, sizeof *track);
    if (!track || !meter_open(&track->meter, worker->is_task ? NULL : process_plan(group),
                              worker->cpu, home_of(worker), &worker->arena))
        return NULL;
    track->scratch = arena_allocate(&worker->arena, track->meter.place.width * sizeof(uint64_t));
    if (!track->scratch) {
        meter_close(&track->meter, false);
        return NULL;
    }
    track->group = group;
    worker->brief = process_setup()->brief;
    worker->round = process_round();
    nodes_init(&track->base, NULL, &no_region);
    nodes_init(&track->index, NULL, &no_region);
    track->next = worker->tracks;
    worker->tracks = track;
    return track;
}

/* The extra look at the clock stands for the search for the tag. It also warms the code up. */
static uint64_t measure_pair(struct meter *meter, uint64_t *reading)
{
    uint64_t quickest = UINT64_MAX;
    for (int trial = 0; trial < COST_TRIALS; trial++) {
        uint64_t before = timebase_now();
        for (int boundary = 0; boundary < 2; boundary++) {
            meter_read(meter, reading);
            meter_try_units(meter);
        }
        uint64_t taken = timebase_now() - before;
        quickest = taken < quickest ? taken : quickest;
    }
    return quickest;
}

static bool record_track(struct worker *worker, struct track *track)
{
    struct meter *meter = &track->meter;
    size_t sources_size = meter->source_count * sizeof *meter->sources;
    struct live_layout *layout = record_reserve(
        LIVE_LAYOUT, sizeof *layout + 2 * meter->place.width * sizeof(uint64_t) + sources_size,
        worker);
    if (!layout)
        return false;
    layout->thread = (uint32_t)worker->thread.number;
    layout->cpu = worker->cpu;
    layout->group = process_recorded_group(track->group);
    layout->width = meter->place.width;
    layout->source_count = meter->source_count;
    if (sources_size)
        memcpy(live_sources(layout), meter->sources, sources_size);
    layout->pair_ticks = measure_pair(meter, live_last_stop(layout));
    track->layout_number = record_commit(layout);
    track->layout = layout;
    return true;
}

bool tracks_use(struct worker *worker, uint32_t group)
{
    struct track *track = worker->tracks;
    while (track && track->group != group)
        track = track->next;
    if (worker->track)
        meter_enable(&worker->track->meter, false);
    if (track)
        meter_enable(&track->meter, true);
    else
        track = tracks_open(worker, group);
    units_keep_running(process_plan((uint32_t)process_active_group()));
    if (!track || (!track->layout && !record_track(worker, track))) {
        if (worker->track)
            meter_enable(&worker->track->meter, true);
        return false;
    }
    worker->track = track;
    worker->bundle = track->meter.bundles;
    worker->last_started = &track->index;
    worker->thread.top = &track->base;
    worker->thread.last_stop = live_last_stop(track->layout);
    return true;
}

void tracks_follow(struct worker *worker)
{
    worker->thread.stale = false;
    uint32_t group = (uint32_t)process_active_group();
    if (group == worker->track->group || worker->round != process_round())
        return;
    struct node *open = passes_suspend(worker);
    if (process_lock_round(worker->round)) {
        tracks_use(worker, group);
        lock_release();
    }
    passes_resume(worker, open, NULL);
}

void tracks_next_group(void)
{
    if (!process_lock())
        return;
    process_next_group();
    for (struct worker *worker = workers_first(); worker; worker = worker->next)
        worker->thread.stale = true;
    lock_release();
}

void tracks_close(struct worker *worker, bool forked)
{
    for (struct track *track = worker->tracks; track; track = track->next)
        meter_close(&track->meter, forked);
}
