#include "intercept/openmp/team.h"

#include "intercept/openmp/memory.h"
#include "result/parallel.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/profiler.h"

enum { FIRST_CAPACITY = 64, MOST_THREADS = 1 << 16 };

bool team_prepare(struct team *team, size_t most_threads)
{
    team->instance++;
    team->size = team->inner_time = team->inner_mpi = 0;
    most_threads = most_threads < MOST_THREADS ? most_threads : MOST_THREADS;
    if (LIKELY(team->capacity && most_threads <= team->capacity))
        return true;
    size_t capacity = FIRST_CAPACITY;
    while (capacity < most_threads)
        capacity *= 2;
    struct member *members = memory_map(capacity * sizeof *members);
    if (!members)
        return false;
    team->members = members;
    team->capacity = capacity;
    return true;
}

/* The clock's rate is known the better, the longer the process has run. */
static double microseconds_per_tick(uint64_t now)
{
    static _Atomic double rate;
    static _Atomic uint64_t first_use, next_measurement;
    if (!LIKELY(now < next_measurement)) {
        if (!first_use)
            first_use = now;
        rate = corescope_measure_tick() * 1e6;
        next_measurement = now + (now > first_use ? now - first_use : 0);
    }
    return rate;
}

enum event { REGION_TIME, USEFUL_TIME, LONGEST_USEFUL_TIME, TEAM_SIZE, MPI_TIME, EVENT_COUNT };

ALWAYS_INLINE void add_event(struct thread *opener, enum event event, double value)
{
    static const char *const names[] = {[REGION_TIME] = PARALLEL_REGION_TIME,
                                        [USEFUL_TIME] = PARALLEL_USEFUL_TIME,
                                        [LONGEST_USEFUL_TIME] = PARALLEL_LONGEST_USEFUL_TIME,
                                        [TEAM_SIZE] = PARALLEL_TEAM_SIZE,
                                        [MPI_TIME] = PARALLEL_OPENER_MPI_TIME};
    static struct region *_Atomic events[EVENT_COUNT];
    if (!LIKELY(events[event]))
        events[event] = profiler_event(names[event]);
    corescope_user_event(opener, events[event], value, false);
}

void team_start(struct team *team, struct thread *opener, size_t size)
{
    team->size = size;
    if (opener && team->is_outermost)
        add_event(opener, TEAM_SIZE, (double)size);
}

void team_settle(const struct team *team, struct thread *opener, uint64_t joined_at)
{
    const struct member *members = team->members;
    size_t count = team->size < team->capacity ? team->size : team->capacity, seen = 0;
    uint64_t useful = 0, longest = 0, last_arrival = 0;
    for (const struct member *member = members; member < members + count; member++) {
        if (member->instance != team->instance)
            continue;
        seen++;
        useful += member->useful;
        longest = member->useful > longest ? member->useful : longest;
        last_arrival = member->idle_since > last_arrival ? member->idle_since : last_arrival;
    }
    /* A worker is free once the last thread has arrived, however late the opener wakes up. */
    for (const struct member *worker = members + 1; worker < members + count; worker++)
        if (worker->instance == team->instance && worker->closing_row.totals)
            loan_add_pass(worker->closing_row, worker->waited + last_arrival - worker->idle_since,
                          last_arrival);
    if (!opener || !team->is_outermost || !seen || seen != team->size)
        return;
    uint64_t time = joined_at - team->forked_at, mpi = profiler_mpi_ticks() - team->mpi_before;
    team->outer->inner_time += time;
    team->outer->inner_mpi += mpi;
    double scale = microseconds_per_tick(joined_at);
    add_event(opener, REGION_TIME, (double)(time - team->inner_time) * scale);
    add_event(opener, USEFUL_TIME, (double)useful * scale);
    add_event(opener, LONGEST_USEFUL_TIME, (double)longest * scale);
    if (mpi > team->inner_mpi)
        add_event(opener, MPI_TIME, (double)(mpi - team->inner_mpi) * scale);
}
