#include "findings/scaling.h"

#include "base/array.h"

#include <stdlib.h>

static const double POOR_EFFICIENCY = 0.7;
static const double NOTABLE_LOSS = 0.05; /* of the program's time */
static const double ENOUGH_SAMPLES = 10; /* with fewer, chance alone can double a time */

static bool counts(const struct timed_run *run)
{
    return !run_has_failed(run) && run->seconds > 0;
}

/* Which threads pass for working can differ by chance, but not how many there were. */
static bool are_alike(const struct timed_run *a, const struct timed_run *b)
{
    return run_ranks(a) == run_ranks(b) &&
           (run_threads(a) == run_threads(b) ||
            (!a->has_teams && !b->has_teams && a->all_threads == b->all_threads));
}

static int smaller_first(const void *left, const void *right)
{
    const struct scaling_size *a = left, *b = right;
    return a->threads != b->threads ? (a->threads > b->threads ? 1 : -1) : a->ranks - b->ranks;
}

static size_t find_size(const struct scaling *scaling, const struct run_times *times, size_t run)
{
    const struct timed_run *first = &times->runs[times->runs[run].facts.series];
    size_t size = 0;
    while (size < scaling->size_count &&
           !are_alike(first, &times->runs[scaling->sizes[size].first_run]))
        size++;
    return size;
}

static int find_sizes(struct scaling *scaling, const struct run_times *times)
{
    for (size_t i = 0; i < times->run_count; i++)
        if (find_size(scaling, times, i) == scaling->size_count &&
            ARRAY_PUSH(scaling->sizes, scaling->size_count,
                       {run_ranks(&times->runs[i]), run_threads(&times->runs[i]), .first_run = i}) <
                0)
            return -1;
    ARRAY_SORT(scaling->sizes, scaling->size_count, smaller_first);
    for (size_t i = 0; i < times->run_count; i++) {
        const struct timed_run *run = &times->runs[i];
        struct scaling_size *size =
            &scaling->sizes[scaling->size_of_run[i] = find_size(scaling, times, i)];
        size->failed += run_has_failed(run);
        size->runs += counts(run);
        size->program.seconds += counts(run) ? run->seconds : 0;
    }
    for (size_t i = scaling->size_count; i-- > 0;) {
        struct scaling_size *size = &scaling->sizes[i];
        size->program.seconds = size->runs ? size->program.seconds / (double)size->runs : NAN;
        scaling->base = size->runs ? i : scaling->base;
    }
    return 0;
}

static double growth(const struct scaling *scaling, size_t size)
{
    return scaling->sizes[size].threads / scaling->sizes[scaling->base].threads;
}

static double ideal_seconds(const struct scaling *scaling, size_t size, double at_base)
{
    return scaling->is_weak ? at_base : at_base / growth(scaling, size);
}

static void rate(struct scaling_point *point, const struct scaling *scaling, size_t size,
                 double at_base)
{
    point->efficiency = point->seconds > 0 && at_base > 0
                            ? ideal_seconds(scaling, size, at_base) / point->seconds
                            : NAN;
    point->speedup = point->efficiency * growth(scaling, size);
}

/* The mean over the runs that have the routine. A run has no samples in it by chance, and counts.
 */
static struct routine_time mean_time(const struct scaling *scaling, const struct run_times *times,
                                     size_t routine, size_t size)
{
    struct routine_time sum = {0};
    double runs = 0;
    for (size_t i = 0; i < times->run_count; i++) {
        if (scaling->size_of_run[i] != size || !counts(&times->runs[i]))
            continue;
        struct routine_time time = run_time_in(times, i, routine);
        runs += time.threads || times->routines[routine].is_sampled;
        sum.seconds += time.seconds;
        sum.samples += time.samples;
        sum.threads += time.threads;
    }
    sum.seconds = sum.threads ? sum.seconds / runs : NAN;
    return sum;
}

static bool is_certain(const struct scaling *scaling, const struct run_times *times, size_t routine,
                       size_t size)
{
    const struct timed_routine *code = &times->routines[routine];
    return !code->is_sampled || code->is_unsampled ||
           mean_time(scaling, times, routine, size).samples >= ENOUGH_SAMPLES;
}

/* A routine that the base did not run, as with MPI calls on one rank, loses all of its time. */
static void judge(struct scaling_routine *routine, const struct scaling *scaling,
                  const struct run_times *times, size_t number)
{
    double at_base = fmax(routine->points[scaling->base].seconds, 0), most_threads = 0;
    bool has_scaled = true;
    for (size_t i = scaling->base + 1; i < scaling->size_count; i++) {
        const struct scaling_size *size = &scaling->sizes[i];
        if (!size->runs)
            continue;
        double lost = (routine->points[i].seconds - ideal_seconds(scaling, i, at_base)) /
                      size->program.seconds;
        if (size->threads > most_threads || lost > routine->lost || isnan(routine->lost)) {
            routine->judged_size = i;
            routine->lost = lost;
        }
        most_threads = size->threads;
        has_scaled &= routine->points[i].efficiency >= POOR_EFFICIENCY;
        if (has_scaled && growth(scaling, i) > 1)
            routine->last_good_size = (long)i;
    }
    routine->stops = routine->lost >= NOTABLE_LOSS && growth(scaling, routine->judged_size) > 1 &&
                     !(routine->points[routine->judged_size].efficiency >= POOR_EFFICIENCY) &&
                     is_certain(scaling, times, number, routine->judged_size);
}

static int add_routine(struct scaling *scaling, const struct run_times *times, size_t number)
{
    struct scaling_routine routine = {
        &times->routines[number], array_new(scaling->size_count, sizeof *routine.points),
        .judged_size = scaling->base, .lost = NAN, .last_good_size = -1};
    if (!routine.points)
        return -1;
    for (size_t i = 0; i < scaling->size_count; i++)
        routine.points[i].seconds = mean_time(scaling, times, number, i).seconds;
    for (size_t i = 0; i < scaling->size_count; i++) {
        bool can_rate = is_certain(scaling, times, number, scaling->base) &&
                        is_certain(scaling, times, number, i);
        rate(&routine.points[i], scaling, i,
             can_rate ? routine.points[scaling->base].seconds : NAN);
        routine.share =
            fmax(routine.share, routine.points[i].seconds / scaling->sizes[i].program.seconds);
    }
    judge(&routine, scaling, times, number);
    if (routine.share > 0 && ARRAY_PUSH(scaling->routines, scaling->routine_count, routine) == 0) {
        scaling->stopping_count += routine.stops;
        return 0;
    }
    free(routine.points);
    return routine.share > 0 ? -1 : 0;
}

static int weightier_first(const void *left, const void *right)
{
    const struct scaling_routine *a = left, *b = right;
    if (a->stops != b->stops)
        return a->stops ? -1 : 1;
    double x = a->stops ? a->lost : a->share, y = b->stops ? b->lost : b->share;
    return x != y ? (x > y ? -1 : 1) : (a->code > b->code) - (a->code < b->code);
}

/* Samples and timers cover the same time, so only one kind tells where code ran. */
static bool is_shown(const struct timed_routine *routine, bool all_are_sampled)
{
    return routine->is_sampled ? all_are_sampled : routine->is_wait || !all_are_sampled;
}

int scaling_compute(struct scaling *scaling, const struct run_times *times, bool is_weak,
                    struct error *err)
{
    *scaling =
        (struct scaling){is_weak, .size_of_run = array_new(times->run_count, sizeof(size_t))};
    if (!scaling->size_of_run || find_sizes(scaling, times) < 0)
        return error_no_memory(err);
    bool all_are_sampled = true;
    for (size_t i = 0; i < times->run_count; i++)
        all_are_sampled &= times->runs[i].is_sampled || !counts(&times->runs[i]);
    for (size_t i = 0; i < scaling->size_count; i++)
        rate(&scaling->sizes[i].program, scaling, i, scaling->sizes[scaling->base].program.seconds);
    for (size_t i = 0; scaling_is_study(scaling) && i < times->routine_count; i++)
        if (is_shown(&times->routines[i], all_are_sampled) && add_routine(scaling, times, i) < 0)
            return error_no_memory(err);
    ARRAY_SORT(scaling->routines, scaling->routine_count, weightier_first);
    return 0;
}

void scaling_clear(struct scaling *scaling)
{
    for (size_t i = 0; i < scaling->routine_count; i++)
        free(scaling->routines[i].points);
    free(scaling->routines);
    free(scaling->sizes);
    free(scaling->size_of_run);
    *scaling = (struct scaling){0};
}
