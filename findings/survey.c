#include "findings/survey.h"

#include "base/keyed.h"
#include "result/parallel.h"
#include "result/tau/file.h"
#include "result/tau/name.h"
#include "result/usage.h"

/* A thread that runs for less than this share of the time only helps or watches. */
static const double HELPING = 0.05;

static const double BRIEF_LIFE_SECONDS = 0.02;

struct rank_threads {
    struct thread_time *items;
    size_t count;
};

static void rank_threads_clear(struct rank_threads *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        thread_time_clear(&threads->items[i]);
    free(threads->items);
}

static int read_threads(struct rank_threads *threads, const struct result *result,
                        const struct result_rank *rank, struct error *err)
{
    for (size_t i = 0; i < rank->place_count; i++) {
        struct thread_time *thread = ARRAY_APPEND(threads->items, threads->count);
        if (!thread)
            return error_no_memory(err);
        if (thread_time_read(thread, result, &rank->places[i], err) < 0)
            return -1;
        threads->count -= isnan(thread->elapsed) != 0;
    }
    return 0;
}

static bool is_parallel(const struct thread_time *thread)
{
    return thread->is_worker || thread->starts_mpi || thread->team_size > 0;
}

/* A thread that lives only briefly may have neither a sample nor an account. */
static double awake_time(const struct thread_time *thread)
{
    return !thread->is_accounted && thread->elapsed < BRIEF_LIFE_SECONDS ? thread->elapsed
                                                                         : thread->running;
}

/* Drops shells, launchers and the threads of libraries. Of a program that only sleeps, one stays.
 */
static void keep_working(struct rank_threads *threads)
{
    double awake = 0, longest = 0;
    bool has_parallel = false;
    size_t kept = 0;
    for (const struct thread_time *it = threads->items; it < threads->items + threads->count;
         it++) {
        awake += awake_time(it);
        longest = fmax(longest, it->elapsed);
        has_parallel |= is_parallel(it);
    }
    bool has_busy = has_parallel || awake > HELPING * longest;
    for (size_t i = 0; i < threads->count; i++) {
        struct thread_time *it = &threads->items[i];
        double own = has_parallel ? longest : it->elapsed - it->cpu_wait;
        bool works = awake_time(it) > HELPING * own;
        if (is_parallel(it) || (has_busy ? works : !kept && it->elapsed == longest))
            threads->items[kept++] = *it;
        else
            thread_time_clear(it);
    }
    threads->count = kept;
}

static void add_calls(struct survey *survey, const struct result *result,
                      const struct thread_time *thread)
{
    for (const struct timed_calls *it = thread->timers; it < thread->timers + thread->timer_count;
         it++) {
        const struct result_region *region = &result->regions[it->region];
        struct surveyed_calls *sum =
            KEYED_ELEMENT(&survey->call_keys, it->region, survey->calls, survey->call_count);
        survey->spots.failed |= !sum;
        if (!sum)
            return;
        if (survey->call_keys.added)
            *sum = (struct surveyed_calls){
                region->name + (tau_is_site(region->name) ? strlen(TAU_SITE_MARK) : 0),
                spots_locate(&survey->spots, region),
                tau_is_site(region->name) || it->activity >= ACTIVITY_FORK, it->activity};
        sum->calls += it->calls;
        sum->seconds += it->seconds;
        sum->held_up += it->seconds * fmax(thread->team_size, 1);
    }
}

static double work_of(const struct thread_time *thread)
{
    return thread->spent[ACTIVITY_WORK] + thread->spent[ACTIVITY_IO];
}

static void add_uses(double uses[static USE_COUNT], const struct thread_time *thread)
{
    uses[USE_COMPUTE] += fmax(thread->spent[ACTIVITY_WORK] - thread->kernel - thread->asleep, 0);
    uses[USE_MPI] += thread->spent[ACTIVITY_MPI];
    uses[USE_IO] += thread->spent[ACTIVITY_IO];
    uses[USE_KERNEL] += thread->kernel;
    uses[USE_CPU_WAIT] += thread->cpu_wait;
    uses[USE_ASLEEP] += thread->asleep;
    for (enum activity i = ACTIVITY_FORK; i <= ACTIVITY_LOCK; i++)
        uses[USE_OPENMP_WAIT] += thread->spent[i];
}

/* What a rank's threads add up to. */
struct rank_sums {
    double uses[USE_COUNT];
    double elapsed, setup, team_size, busy, most_in_kernel;
    double lifetimes;                  /* of all threads but the workers */
    double team_time, workers_at_work; /* that the workers should have, and have outside idling */
    double team_in_mpi; /* that they idle while the thread that leads them is there */
    double parallel, most_parallel;
    bool has_mpi;
};

static void add_thread(struct survey *survey, struct rank_sums *sums, const struct result *result,
                       const struct thread_time *thread)
{
    double parallel = spots_add_thread(&survey->spots, result, thread);
    double workers = thread->is_worker ? 0 : fmax(thread->team_size - 1, 0);
    add_uses(sums->uses, thread);
    add_calls(survey, result, thread);
    sums->setup = fmax(sums->setup, thread->setup);
    sums->team_size = fmax(sums->team_size, thread->team_size);
    sums->busy = fmax(sums->busy, work_of(thread));
    sums->most_in_kernel = fmax(sums->most_in_kernel, thread->kernel);
    sums->has_mpi |= thread->starts_mpi || thread->spent[ACTIVITY_MPI] > 0;
    sums->parallel += parallel;
    sums->most_parallel = fmax(sums->most_parallel, parallel);
    sums->team_time += workers * (thread->elapsed - thread->setup);
    sums->team_in_mpi += workers * thread->spent[ACTIVITY_MPI];
    if (thread->is_worker)
        sums->workers_at_work += thread->elapsed - thread->spent[ACTIVITY_IDLE];
    else
        sums->lifetimes += thread->elapsed - thread->setup;
    survey->serial += workers * fmax(work_of(thread) - parallel, 0);
    /* A team that is smaller than the largest leaves workers idle too. */
    if (thread->workers_in_regions > 0)
        survey->serial += fmin(fmax(workers * thread->in_regions - thread->workers_in_regions, 0),
                               workers * parallel);
    survey->mpi_in_regions += workers * thread->mpi_in_regions;
    survey->bytes_moved += thread->bytes_moved;
    survey->transfers += thread->transfers;
    survey->bytes_sent += thread->bytes_sent;
    survey->messages += thread->messages;
    survey->is_measured[USE_KERNEL] |= thread->is_accounted;
}

/* CPU timers cannot tell the kernel's time from the program's, but the rank's total is known,
 * unless a script has started all ranks. */
static void part_kernel(double uses[static USE_COUNT], const struct result_rank *rank,
                        bool is_in_script)
{
    const char *total = tau_metadata_value(&rank->metadata, USAGE_KERNEL_SECONDS);
    if (!total || uses[USE_KERNEL] > 0 || is_in_script)
        return;
    double rest = strtod(total, NULL) - uses[USE_IO] - uses[USE_MPI] - uses[USE_OPENMP_WAIT];
    uses[USE_KERNEL] = fmin(fmax(rest, 0), uses[USE_COMPUTE]);
    uses[USE_COMPUTE] -= uses[USE_KERNEL];
}

/* A worker counts for as long as the thread that leads it, whenever it started. */
static void add_idle(struct rank_sums *sums)
{
    double idle = fmax(sums->team_time - sums->workers_at_work, 0);
    sums->uses[USE_MPI] += fmin(idle, sums->team_in_mpi);
    sums->uses[USE_OPENMP_WAIT] += fmax(idle - sums->team_in_mpi, 0);
}

static void add_sums(struct survey *survey, const struct rank_sums *sums, int rank)
{
    double elapsed = sums->elapsed - sums->setup;
    bool is_busiest = !survey->ranks++ || sums->busy > survey->busiest;
    spots_end_rank(&survey->spots, sums->team_size, is_busiest);
    if (is_busiest) {
        survey->busiest = sums->busy;
        survey->busiest_rank = rank;
    }
    survey->busy += sums->busy;
    survey->parallel += sums->parallel;
    survey->mpi_ranks += sums->has_mpi;
    survey->threads +=
        fmax(fmax(sums->team_size, 1), elapsed > 0 ? round(sums->lifetimes / elapsed) : 0);
    survey->elapsed = fmax(survey->elapsed, elapsed);
    survey->setup = fmax(survey->setup, sums->setup);
    survey->team_size = fmax(survey->team_size, sums->team_size);
    survey->uneven_work += fmax(sums->team_size * sums->most_parallel - sums->parallel, 0);
    survey->held_up_in_kernel +=
        fmax(sums->uses[USE_KERNEL], sums->team_size * sums->most_in_kernel);
    for (enum time_use i = 0; i < USE_COUNT; i++) {
        survey->uses[i] += sums->uses[i];
        survey->is_measured[i] |= sums->uses[i] > 0;
    }
    survey->is_measured[USE_CPU_WAIT] = survey->is_measured[USE_ASLEEP] =
        survey->is_measured[USE_KERNEL];
}

int survey_add_rank(struct survey *survey, const struct result *result,
                    const struct result_rank *rank, struct error *err)
{
    SCOPED(rank_threads_clear) struct rank_threads threads = {0};
    struct rank_sums sums = {0};
    if (survey->ranks && rank->repeat != survey->repeat)
        return 0;
    if (read_threads(&threads, result, rank, err) < 0)
        return -1;
    for (size_t i = 0; i < threads.count; i++)
        sums.elapsed = fmax(sums.elapsed, threads.items[i].elapsed);
    if (!(sums.elapsed > 0))
        return 0;
    keep_working(&threads);
    /* The launcher and the script around it are no part of the job. */
    double in_mpi = 0;
    for (size_t i = 0; i < threads.count; i++)
        in_mpi += threads.items[i].starts_mpi ? threads.items[i].elapsed : 0;
    sums.elapsed = in_mpi > 0 ? fmin(in_mpi, sums.elapsed) : sums.elapsed;
    for (int workers = 1; workers >= 0; workers--)
        for (size_t i = 0; i < threads.count; i++)
            if (threads.items[i].is_worker == workers)
                add_thread(survey, &sums, result, &threads.items[i]);
    part_kernel(sums.uses, rank, result->expected_ranks > result->run.size);
    add_idle(&sums);
    survey->repeat = rank->repeat;
    survey->has_unseen_openmp |= tau_metadata_value(&rank->metadata, PARALLEL_UNSEEN_KEY) != NULL;
    survey->is_measured[USE_IO] |= tau_metadata_value(&rank->metadata, USAGE_FAULTS) != NULL;
    add_sums(survey, &sums, rank->rank);
    return survey->spots.failed ? error_no_memory(err) : 0;
}

double survey_total(const struct survey *survey)
{
    double total = 0;
    for (enum time_use i = 0; i < USE_COUNT; i++)
        total += survey->uses[i];
    return total;
}

void survey_clear(struct survey *survey)
{
    spots_clear(&survey->spots);
    keyset_clear(&survey->call_keys);
    free(survey->calls);
    *survey = (struct survey){0};
}
