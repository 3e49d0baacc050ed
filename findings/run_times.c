#include "findings/run_times.h"

#include "base/keyed.h"
#include "result/flat.h"
#include "result/parallel.h"
#include "result/tau/name.h"
#include "result/unsampled.h"

#include <stdlib.h>

/* A thread that sleeps or waits for others for more of its life than this only helps. */
static const double HELPER_IDLENESS = 0.9;

static const char OUTSIDE_TIMERS[] = "[outside the timed routines]";

struct routine_link {
    long routine; /* or RESULT_NONE */
};

/* One thread's figures. */
struct thread_sums {
    double in_root, in_timers, in_waits, asleep, joining;
    struct routine_time *routines;
    long asleep_row; /* among `routines`, if `asleep` is not 0 */
    bool is_sampled;
};

static bool is_waiting_timer(const struct result_region *region)
{
    return region->kind != REGION_SAMPLE &&
           (region->role == REGION_MPI_CALL || region->role == REGION_MPI_SETUP ||
            region->role == REGION_MPI_WAIT || region->role == REGION_OPENMP_WAIT ||
            region->role == REGION_OPENMP_IDLE || region->role == REGION_THREAD_WAIT);
}

static bool names_a_routine(const struct result_region *region)
{
    return region->kind != REGION_PROGRAM && region->role != REGION_CONTEXT &&
           region->role != REGION_INLINED && region->role != REGION_OPENMP_IDLE &&
           region->role != REGION_THREAD_WAIT && region->role != REGION_RUNNING;
}

/* Routines match by their name and the last part of their file's, as in a comparison. */
static int link_region(struct run_times *times, const struct result_region *region,
                       struct routine_link *link)
{
    bool is_sampled = region->kind == REGION_SAMPLE;
    struct timed_routine routine = {is_sampled ? tau_unmarked_name(region->name) : region->name,
                                    region->file,
                                    region->line,
                                    .is_sampled = is_sampled,
                                    .is_wait = is_waiting_timer(region) ||
                                               region->role == REGION_CPU_WAIT ||
                                               region->role == REGION_ASLEEP,
                                    .is_unsampled = region_is_unsampled(region)};
    if (region->placeholder == PLACEHOLDER_THREAD)
        routine = (struct timed_routine){OUTSIDE_TIMERS, ""};
    link->routine = RESULT_NONE;
    if (!names_a_routine(region))
        return 0;
    const char *file = basename(routine.file);
    uint64_t key[] = {keyset_hash(routine.name, strlen(routine.name)),
                      keyset_hash(file, strlen(file)), routine.is_sampled};
    struct timed_routine *found =
        KEYED_ELEMENT(&times->routine_keys, key, times->routines, times->routine_count);
    if (!found)
        return -1;
    if (times->routine_keys.added)
        *found = routine;
    link->routine = found - times->routines;
    return 0;
}

static int link_new_regions(struct run_times *times, const struct result *result)
{
    while (times->link_count < result->region_count) {
        const struct result_region *region = &result->regions[times->link_count];
        struct routine_link *link = ARRAY_APPEND(times->links, times->link_count);
        if (!link || link_region(times, region, link) < 0)
            return -1;
    }
    return 0;
}

static bool lies_in_a_wait(const struct result *result, int32_t path)
{
    while (path != RESULT_NONE && result->regions[result->paths[path].region].kind == REGION_SAMPLE)
        path = result->paths[path].parent;
    return path != RESULT_NONE && is_waiting_timer(&result->regions[result->paths[path].region]);
}

/*
 * 1 if the row adds to its routine's time, 0 if it repeats other rows, and -1 if it is the part of
 * another row that must not count. The samples in a wait repeat the time of its timer.
 */
static int weight_of(const struct result *result, const struct result_place *place,
                     const struct total *total)
{
    if (total->exclusive[ROW_TIME].state != VALUE_MEASURED ||
        result->regions[total->region].role == REGION_CONTEXT)
        return 0;
    int in_a_wait = result->regions[total->region].kind == REGION_SAMPLE &&
                    total->exclusive[ROW_TIME].number > 0 && lies_in_a_wait(result, total->path);
    bool is_fragment = place->partial_paths && result->paths[total->path].parent != RESULT_NONE;
    return is_fragment ? -in_a_wait : !in_a_wait;
}

static void add_row(struct thread_sums *sums, struct run_times *times,
                    const struct result_region *region, const struct total *total, int weight)
{
    double own = weight * (double)total->exclusive[ROW_TIME].number;
    double whole = (double)total->inclusive[ROW_TIME].number;
    if (region->kind == REGION_PROGRAM || region->role == REGION_OURS)
        sums->in_root += whole;
    sums->in_timers += region->kind == REGION_SAMPLE ? 0 : own;
    sums->in_waits += is_waiting_timer(region) ? own : 0;
    if (region->role == REGION_ASLEEP) {
        sums->asleep += own;
        sums->asleep_row = times->links[total->region].routine;
    }
    sums->joining += region->role == REGION_THREAD_WAIT ? own : 0;
    sums->is_sampled |= region->kind == REGION_SAMPLE;

    long number = times->links[total->region].routine;
    if (number == RESULT_NONE)
        return;
    struct timed_routine *routine = &times->routines[number];
    struct routine_time *time = &sums->routines[number];
    time->threads = 1;
    time->seconds += own;
    if (routine->is_sampled && whole > 0)
        time->samples += (double)total->calls * own / whole;
    if (routine->is_sampled && own > routine->line_seconds) {
        routine->line = region->line;
        routine->line_seconds = own;
    }
}

static void add_routines(struct timed_run *run, const struct run_times *times,
                         const struct routine_time *of_thread)
{
    static const double ROUNDING = 1e-9;
    for (size_t i = 0; i < times->routine_count; i++) {
        struct routine_time *sum = &run->routines[i], own = of_thread[i];
        if (!own.threads || (times->routines[i].is_sampled && own.seconds < ROUNDING))
            continue;
        own.threads += sum->threads;
        if (!sum->threads || (own.seconds < sum->seconds) == times->routines[i].is_wait)
            *sum = own;
        sum->threads = own.threads;
    }
}

/* Returns 1 if the thread worked, 0 if not, or -1. */
static int add_place(struct run_times *times, struct timed_run *run, const struct result *result,
                     const struct result_place *place, struct error *err)
{
    SCOPED(totals_clear) struct totals totals = {0};
    SCOPED_FREE struct routine_time *routines = array_new(times->routine_count, sizeof *routines);
    struct thread_sums sums = {.routines = routines};
    if (!routines)
        return error_no_memory(err);
    if (totals_peek_by_path(&totals, result, place, err) < 0)
        return -1;
    int32_t timing_group = totals_timing_group(&totals);
    for (const struct total *it = totals.items; it < totals.items + totals.count; it++) {
        const struct result_region *region = &result->regions[it->region];
        int weight = weight_of(result, place, it);
        if (weight && !total_repeats_time(it, result, timing_group))
            add_row(&sums, times, region, it, weight);
    }
    /* It is not known where a thread slept, so only what its waits cannot hold has a row. */
    if (sums.asleep > 0)
        routines[sums.asleep_row].seconds = fmax(sums.asleep - sums.in_waits, 0);
    add_routines(run, times, routines);
    double life = sums.in_root > 0 ? sums.in_root : sums.in_timers;
    run->seconds = fmax(run->seconds, life);
    run->is_sampled |= sums.is_sampled;
    run->all_threads++;
    return fmax(sums.asleep, sums.joining) <= HELPER_IDLENESS * life;
}

static size_t largest_team(const struct result *result, const struct result_rank *rank)
{
    double largest = 0;
    for (size_t i = 0; i < rank->place_count; i++)
        for (size_t j = 0; j < rank->places[i].user_event_count; j++) {
            const struct result_user_event *event = &rank->places[i].user_events[j];
            if (event->count && strcmp(result_string(result, event->name), PARALLEL_TEAM_SIZE) == 0)
                largest = fmax(largest, event->maximum);
        }
    return (size_t)fmin(largest, INT32_MAX);
}

static struct timed_run *make_room(struct run_times *times, size_t number)
{
    while (times->run_count <= number)
        if (!ARRAY_APPEND(times->runs, times->run_count))
            return NULL;
    struct timed_run *run = &times->runs[number];
    while (run->routine_count < times->routine_count)
        if (!ARRAY_APPEND(run->routines, run->routine_count))
            return NULL;
    return run;
}

int run_times_add_rank(struct run_times *times, const struct result *result,
                       const struct result_rank *rank, struct run_facts facts, struct error *err)
{
    struct timed_run *run =
        link_new_regions(times, result) < 0 ? NULL : make_room(times, (size_t)rank->repeat);
    if (!run)
        return error_no_memory(err);
    size_t working = 0, team = largest_team(result, rank);
    for (size_t i = 0; i < rank->place_count; i++) {
        int worked =
            rank->places[i].row_count ? add_place(times, run, result, &rank->places[i], err) : 0;
        if (worked < 0)
            return -1;
        working += (size_t)worked;
    }
    run->facts = facts;
    run->ranks++;
    run->working_threads += team ? team : working ? working : 1;
    run->has_teams |= team > 0;
    run->ended_badly |= rank->exit_status > 0 || rank->is_unfinished || rank->has_vanished;
    return 0;
}

struct routine_time run_time_in(const struct run_times *times, size_t run, size_t routine)
{
    const struct timed_run *it = &times->runs[run];
    const struct timed_routine *code = &times->routines[routine];
    if (routine >= it->routine_count ||
        (code->is_wait && code->is_unsampled && it->routines[routine].threads < it->all_threads))
        return (struct routine_time){0};
    return it->routines[routine];
}

int run_ranks(const struct timed_run *run)
{
    return run->facts.job_size > run->ranks ? run->facts.job_size : run->ranks;
}

double run_threads(const struct timed_run *run)
{
    return round((double)run->working_threads * run_ranks(run) / run->ranks);
}

bool run_has_failed(const struct timed_run *run)
{
    return run->ended_badly || run->ranks < run->facts.job_size;
}

void run_times_clear(struct run_times *times)
{
    for (size_t i = 0; i < times->run_count; i++)
        free(times->runs[i].routines);
    free(times->runs);
    free(times->routines);
    free(times->links);
    keyset_clear(&times->routine_keys);
    *times = (struct run_times){0};
}
