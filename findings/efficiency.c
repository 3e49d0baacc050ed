#include "findings/efficiency.h"

#include "base/keyed.h"
#include "result/flat.h"
#include "result/parallel.h"
#include "result/tau/file.h"
#include "result/tau/name.h"

#include <stdlib.h>

/* The share of a rank's time that may be unaccounted for. */
static const double NEGLIGIBLE = 0.01;

/* One thread's seconds. */
struct thread_times {
    double elapsed; /* without MPI's own start and end */
    double mpi, untimed_mpi;
    bool starts_mpi, calls_mpi, is_worker;
    /* Of the parallel regions that it opened and that ended. */
    double in_regions, useful, workers, imbalance, mpi_in_regions;
    uint64_t regions_ended;
    /* These include a region that did not end. */
    double team_size, in_region_rows;
    uint64_t regions_begun, region_row_calls;
};

/* Of all threads of a rank. */
struct rank_times {
    struct thread_times master;
    double workers_mpi, untimed_mpi, in_regions;
    int mpi_starts;
    bool has_open_region, has_early_region;
};

/* All in seconds times threads, but for the two greatest. */
struct repeat_sums {
    int ranks, mpi_ranks;
    double threads;
    double longest, longest_outside; /* the greatest of any rank; outside means outside MPI */
    double outside, serial, imbalance, scheduling;
    bool has_openmp, has_unseen_openmp;
    const char *obstacle; /* to all figures */
    const char *openmp_obstacle;
};

static const char NEEDS_PROFILE[] =
    "it needs a function profile with wall time, as tau_exec writes";

static void add_events(struct thread_times *times, const struct result *result,
                       const struct result_place *place)
{
    for (size_t i = 0; i < place->user_event_count; i++) {
        const struct result_user_event *event = &place->user_events[i];
        const char *key = result_string(result, event->name);
        if (strcmp(key, PARALLEL_REGION_TIME) == 0) {
            times->in_regions = event->sum / 1e6;
            times->regions_ended = event->count;
        } else if (strcmp(key, PARALLEL_USEFUL_TIME) == 0) {
            times->useful = event->sum / 1e6;
        } else if (strcmp(key, PARALLEL_WORKERS_TIME) == 0) {
            times->workers = event->sum / 1e6;
        } else if (strcmp(key, PARALLEL_IMBALANCE) == 0) {
            times->imbalance = event->sum / 1e6;
        } else if (strcmp(key, PARALLEL_TEAM_SIZE) == 0) {
            times->team_size = event->maximum;
            times->regions_begun = event->count;
        } else if (strcmp(key, PARALLEL_OPENER_MPI_TIME) == 0) {
            times->mpi_in_regions = event->sum / 1e6;
        } else if (strcmp(key, PARALLEL_UNTIMED_MPI_TIME) == 0) {
            times->untimed_mpi = event->sum / 1e6;
        } else if (strcmp(key, PARALLEL_POLLING_TIME) == 0) {
            times->mpi += event->sum / 1e6;
        }
    }
}

static void add_row(struct thread_times *times, const struct result_region *region,
                    const struct total *total)
{
    if (region->role == REGION_MPI_SETUP) {
        times->starts_mpi = true;
        /* A call site repeats the time of the call above it. */
        if (!tau_is_site(region->name))
            times->elapsed -= (double)total->inclusive[ROW_TIME].number;
    } else if (region->role == REGION_MPI_CALL || region->role == REGION_MPI_WAIT) {
        times->calls_mpi = true;
        times->mpi += (double)total->exclusive[ROW_TIME].number;
    } else if (region->role == REGION_OPENMP_IDLE) {
        times->is_worker = true;
    } else if (region->role == REGION_OPENMP_WAIT &&
               strncmp(region->name, PARALLEL_REGION_ROW, strlen(PARALLEL_REGION_ROW)) == 0) {
        times->in_region_rows += (double)total->inclusive[ROW_TIME].number;
        times->region_row_calls += total->calls;
    }
}

/* Groups that were counted at once each have all of the time, so the root's longest one serves. */
static const struct total *find_root(const struct totals *totals, const struct result *result)
{
    const struct total *root = NULL;
    for (const struct total *it = totals->items; it && it < totals->items + totals->count; it++)
        if (result->regions[it->region].role == REGION_OURS &&
            it->inclusive[ROW_TIME].state == VALUE_MEASURED &&
            (!root || it->inclusive[ROW_TIME].number > root->inclusive[ROW_TIME].number))
            root = it;
    return root;
}

static bool has_root(const struct result *result, const struct result_place *place)
{
    for (size_t i = 0; i < place->row_count; i++)
        if (result->regions[result->paths[place->rows[i].path].region].role == REGION_OURS)
            return true;
    return false;
}

/* `elapsed` is NaN for a place that is no profiled thread. */
static int read_thread(struct thread_times *times, const struct result *result,
                       const struct result_place *place, struct error *err)
{
    struct totals totals = {0};
    if (has_root(result, place) && totals_by_region(&totals, result, place, err) < 0)
        return -1;
    const struct total *root = find_root(&totals, result);
    *times = (struct thread_times){root ? (double)root->inclusive[ROW_TIME].number : NAN};
    for (const struct total *it = totals.items; root && it < totals.items + totals.count; it++) {
        const struct result_region *region = &result->regions[it->region];
        if (it->group == root->group && region->kind != REGION_SAMPLE &&
            it->exclusive[ROW_TIME].state == VALUE_MEASURED)
            add_row(times, region, it);
    }
    add_events(times, result, place);
    totals_clear(&totals);
    return 0;
}

/* A rank may also hold a script that started the program, and threads that only help. */
static bool is_better_master(const struct thread_times *it, const struct thread_times *best)
{
    if (isnan(it->elapsed) || isnan(best->elapsed))
        return !isnan(it->elapsed);
    if (it->starts_mpi != best->starts_mpi)
        return it->starts_mpi;
    return it->in_regions + it->mpi > best->in_regions + best->mpi;
}

/* An open region is harmless if the rows have all regions, and show that it was short. */
static bool has_open_region(const struct thread_times *thread)
{
    return thread->regions_begun > thread->regions_ended &&
           (thread->region_row_calls != thread->regions_begun ||
            thread->in_region_rows - thread->in_regions > NEGLIGIBLE * thread->elapsed);
}

/* Its events hold the whole of a region, and its rows only what followed the start-up. */
static bool has_early_region(const struct thread_times *thread)
{
    return thread->region_row_calls == thread->regions_ended &&
           thread->in_regions - thread->in_region_rows > NEGLIGIBLE * thread->elapsed;
}

static void add_thread(struct rank_times *rank, const struct thread_times *thread)
{
    rank->workers_mpi += thread->is_worker ? thread->mpi : 0;
    rank->untimed_mpi += thread->untimed_mpi;
    rank->in_regions += thread->in_regions;
    rank->mpi_starts += thread->starts_mpi;
    rank->has_open_region |= has_open_region(thread);
    rank->has_early_region |= has_early_region(thread);
    if (is_better_master(thread, &rank->master))
        rank->master = *thread;
}

static const char *obstacle_of_rank(const struct rank_times *rank)
{
    if (isnan(rank->master.elapsed))
        return NEEDS_PROFILE;
    if (rank->mpi_starts > 1)
        return "the profile holds several MPI jobs";
    if (rank->untimed_mpi > NEGLIGIBLE * rank->master.elapsed)
        return "MPI calls were excluded, or made while timers were off";
    if (rank->has_open_region)
        return "a parallel region had not ended";
    if (rank->has_early_region)
        return "a parallel region began in the start-up that was left out";
    return NULL;
}

static void add_times(struct repeat_sums *sums, const struct rank_times *rank)
{
    const struct thread_times *master = &rank->master;
    double threads = fmax(master->team_size, 1);
    double between_regions = fmax(master->elapsed - master->in_regions, 0);
    /* Between regions an MPI call holds up all threads, and inside one only its own. */
    double mpi_between = fmin(fmax(master->mpi - master->mpi_in_regions, 0), between_regions);
    double mpi_inside = master->mpi - mpi_between + (threads > 1 ? rank->workers_mpi : 0);
    double outside = fmax(master->elapsed - mpi_between - mpi_inside / threads, 0);

    sums->mpi_ranks += master->starts_mpi || master->calls_mpi;
    sums->has_openmp |= master->team_size > 0;
    sums->threads += threads;
    sums->longest = fmax(sums->longest, master->elapsed);
    sums->longest_outside = fmax(sums->longest_outside, outside);
    sums->outside += threads * outside;
    /* Threads that a small team leaves out are as idle as between regions. */
    sums->serial += (threads - 1) * (between_regions - mpi_between) +
                    fmax((threads - 1) * master->in_regions - master->workers, 0);
    sums->imbalance += master->imbalance;
    sums->scheduling +=
        fmax(master->in_regions + master->workers - master->useful - master->imbalance, 0);
    if (rank->in_regions - master->in_regions > NEGLIGIBLE * master->elapsed)
        sums->openmp_obstacle = "several programs or threads of a rank opened parallel regions";
}

int efficiency_add_rank(struct efficiency_sums *sums, const struct result *result,
                        const struct result_rank *rank, struct error *err)
{
    struct rank_times times = {.master.elapsed = NAN};
    struct repeat_sums *repeat =
        KEYED_ELEMENT(&sums->repeats, rank->repeat, sums->items, sums->count);
    if (!repeat)
        return error_no_memory(err);
    for (size_t i = 0; i < rank->place_count && rank->places[i].kind == PLACE_THREAD; i++) {
        struct thread_times thread;
        if (read_thread(&thread, result, &rank->places[i], err) < 0)
            return -1;
        add_thread(&times, &thread);
    }
    repeat->ranks++;
    repeat->has_unseen_openmp |= tau_metadata_value(&rank->metadata, PARALLEL_UNSEEN_KEY) != NULL;
    const char *obstacle = obstacle_of_rank(&times);
    if (obstacle)
        repeat->obstacle = obstacle;
    else
        add_times(repeat, &times);
    return 0;
}

/* What keeps the run from having MPI's figures, and OpenMP's; NULL for nothing. */
struct obstacles {
    const char *mpi, *openmp, *whole;
};

static void find_obstacles(struct obstacles *found, const struct repeat_sums *sums,
                           const struct result *result)
{
    int ranks =
        result->expected_ranks > result->run.size ? result->expected_ranks : result->run.size;
    if (sums->obstacle) {
        found->whole = found->mpi = found->openmp = sums->obstacle;
        return;
    }
    if (sums->ranks < ranks)
        found->whole = found->mpi = "ranks are missing";
    else if (sums->mpi_ranks < sums->ranks && sums->ranks > 1)
        found->whole = found->mpi = "not every rank has timed MPI calls";
    else if (!sums->mpi_ranks)
        found->mpi = "no MPI call was timed";
    if (sums->has_unseen_openmp)
        found->whole = found->openmp = "an OpenMP runtime could not be measured";
    else if (sums->openmp_obstacle)
        found->whole = found->openmp = sums->openmp_obstacle;
    else if (!sums->has_openmp)
        found->openmp = "no OpenMP region was measured";
}

static struct efficiency ratio(double part, double whole, const char *obstacle)
{
    if (obstacle || !(whole > 0))
        return (struct efficiency){NAN, obstacle ? obstacle : "no time passed outside MPI"};
    return (struct efficiency){fmin(fmax(part / whole, 0), 1)};
}

bool efficiency_compute(struct efficiency figures[static EFFICIENCY_COUNT],
                        const struct efficiency_sums *sums, const struct result *result)
{
    struct obstacles obstacles = {0};
    /* The time of all threads, as each loss is taken off it. */
    double all = 0, slowest = 0, outside = 0, parallel = 0, balanced = 0, useful = 0;
    if (!sums->count)
        find_obstacles(&obstacles, &(struct repeat_sums){.obstacle = NEEDS_PROFILE}, result);
    for (const struct repeat_sums *it = sums->items; it < sums->items + sums->count; it++) {
        find_obstacles(&obstacles, it, result);
        all += it->threads * it->longest;
        slowest += it->threads * it->longest_outside;
        outside += it->outside;
        parallel += it->outside - it->serial;
        balanced += it->outside - it->serial - it->imbalance;
        useful += it->outside - it->serial - it->imbalance - it->scheduling;
    }
    if (!obstacles.whole && obstacles.mpi && obstacles.openmp)
        obstacles.whole = "no MPI call or OpenMP region was measured";
    figures[EFFICIENCY_PARALLEL] = ratio(useful, all, obstacles.whole);
    figures[EFFICIENCY_MPI_LOAD_BALANCE] = ratio(outside, slowest, obstacles.mpi);
    figures[EFFICIENCY_MPI_COMMUNICATION] = ratio(slowest, all, obstacles.mpi);
    figures[EFFICIENCY_OPENMP_SERIALISATION] = ratio(parallel, outside, obstacles.openmp);
    figures[EFFICIENCY_OPENMP_LOAD_BALANCE] = ratio(balanced, parallel, obstacles.openmp);
    figures[EFFICIENCY_OPENMP_SCHEDULING] = ratio(useful, balanced, obstacles.openmp);
    return !obstacles.mpi || !obstacles.openmp;
}

void efficiency_clear(struct efficiency_sums *sums)
{
    keyset_clear(&sums->repeats);
    free(sums->items);
    *sums = (struct efficiency_sums){0};
}
