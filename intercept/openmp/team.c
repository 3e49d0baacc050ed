#include "intercept/openmp/team.h"

#include "intercept/openmp/memory.h"
#include "result/parallel.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/quick.h"

enum { FIRST_CAPACITY = 64, MOST_THREADS = 1 << 16 };

bool team_make_room(struct team *team, size_t most_threads)
{
    most_threads = most_threads < MOST_THREADS ? most_threads : MOST_THREADS;
    if (team->capacity && most_threads <= team->capacity)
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

enum event { TEAM_SIZE, REGION_TIME, USEFUL_TIME, WORKERS_TIME, IMBALANCE, MPI_TIME, EVENT_COUNT };

/* The opener's totals, as corescope_user_event() has returned them. */
static __thread struct known_events {
    const struct thread *thread;
    const uint64_t *last_stop;
    struct live_user_event *totals[EVENT_COUNT];
} known __attribute__((tls_model("initial-exec")));

ALWAYS_INLINE void check_known_events(const struct thread *opener)
{
    if (!LIKELY(known.thread == opener && known.last_stop == opener->last_stop))
        known = (struct known_events){opener, opener->last_stop};
}

__attribute__((cold, noinline)) static void add_first_value(struct thread *opener, enum event event,
                                                            double value)
{
    static const char *const names[] = {
        [TEAM_SIZE] = PARALLEL_TEAM_SIZE,     [REGION_TIME] = PARALLEL_REGION_TIME,
        [USEFUL_TIME] = PARALLEL_USEFUL_TIME, [WORKERS_TIME] = PARALLEL_WORKERS_TIME,
        [IMBALANCE] = PARALLEL_IMBALANCE,     [MPI_TIME] = PARALLEL_OPENER_MPI_TIME};
    known.totals[event] = corescope_user_event(opener, profiler_event(names[event]), value, false);
}

ALWAYS_INLINE void add_event(struct thread *opener, enum event event, double value)
{
    if (LIKELY(known.totals[event]))
        tree_add_value(known.totals[event], value);
    else
        add_first_value(opener, event, value);
}

/* A signed number takes one instruction to convert. */
static double real(uint64_t number)
{
    return (double)(int64_t)number;
}

void team_start(struct team *team, struct thread *opener, size_t size)
{
    team->size = size;
    if (!opener || !team->is_outermost)
        return;
    check_known_events(opener);
    add_event(opener, TEAM_SIZE, real(size));
}

static bool is_present(const struct team *team, const struct member *member)
{
    return member->idle_since >= team->forked_at;
}

/* In ticks. */
struct shares {
    size_t count;
    uint64_t useful, longest, last_arrival;
};

ALWAYS_INLINE void add_share(struct shares *shares, const struct team *team,
                             const struct member *member)
{
    if (!is_present(team, member))
        return;
    shares->count++;
    shares->useful += member->useful;
    shares->longest = member->useful > shares->longest ? member->useful : shares->longest;
    if (member->idle_since > shares->last_arrival)
        shares->last_arrival = member->idle_since;
}

/* A worker is free once the last thread has arrived, however late the opener wakes up. */
static void end_closing_barrier(const struct team *team, const struct member *end,
                                uint64_t last_arrival)
{
    const struct member *first = team->members + 1;
    for (const struct member *worker = first; worker < end; worker++)
        if (is_present(team, worker) && worker->closing_row.totals)
            loan_add_pass(worker->closing_row, worker->waited + last_arrival - worker->idle_since);
    for (const struct member *worker = first; worker < end; worker++)
        if (is_present(team, worker) && worker->closing_row.totals &&
            last_arrival > worker->idle_since)
            loan_end_pass(worker->closing_row, last_arrival);
}

ALWAYS_INLINE void add_events(const struct team *team, struct thread *opener, uint64_t joined_at,
                              struct shares shares)
{
    if (!opener || !team->is_outermost || !shares.count || shares.count != team->size)
        return;
    uint64_t time = joined_at - team->forked_at, mpi = profiler_mpi_ticks - team->mpi_before;
    team->outer->inner_time += time;
    team->outer->inner_mpi += mpi;
    time -= team->inner_time;
    double scale = microseconds_per_tick(joined_at);
    check_known_events(opener);
    add_event(opener, REGION_TIME, real(time) * scale);
    add_event(opener, USEFUL_TIME, real(shares.useful) * scale);
    if (shares.count > 1) {
        add_event(opener, WORKERS_TIME, real((team->size - 1) * time) * scale);
        add_event(opener, IMBALANCE, real(team->size * shares.longest - shares.useful) * scale);
    }
    if (mpi > team->inner_mpi)
        add_event(opener, MPI_TIME, real(mpi - team->inner_mpi) * scale);
}

__attribute__((noinline)) static void settle_with_workers(const struct team *team,
                                                          struct thread *opener, uint64_t joined_at)
{
    const struct member *end =
        team->members + (team->size < team->capacity ? team->size : team->capacity);
    struct shares shares = {0};
    for (const struct member *member = team->members; member < end; member++)
        add_share(&shares, team, member);
    end_closing_barrier(team, end, shares.last_arrival);
    add_events(team, opener, joined_at, shares);
}

void team_settle(const struct team *team, struct thread *opener, uint64_t joined_at)
{
    if (team->size > 1)
        settle_with_workers(team, opener, joined_at);
    else if (is_present(team, team->members))
        add_events(team, opener, joined_at, (struct shares){1, team->members->useful});
}
