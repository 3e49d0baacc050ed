/* The places in the code where a run's time went, summed over its threads and ranks. */
#ifndef FINDINGS_SPOTS_H
#define FINDINGS_SPOTS_H

#include "findings/thread_time.h"

/* The routine is NULL if there is no such place. The file is "", and the line 0, without -g. */
struct spot {
    const char *routine, *file;
    int line;
};

enum spot_time {
    SPOT_WORK,   /* I/O included */
    SPOT_SERIAL, /* that for which a team waited, times the threads that did */
    SPOT_IO,
    SPOT_KERNEL,
    SPOT_UNOPTIMISED,
    SPOT_TIME_COUNT
};

struct spotted_line {
    struct spot spot;
    size_t routine;
    const char *callee; /* the routine that ran, if it is not the line's own; else "" */
    double seconds[SPOT_TIME_COUNT];
};

struct spotted_routine {
    double seconds;
    double in_busiest_rank;
    double thread_excess; /* what a team's threads have less of it than the one that has the most */
    /* Of the rank and the thread at hand. */
    double in_rank, in_thread, in_team, most_in_team;
    bool runs_on_workers;
};

/* Starts zeroed. */
struct spots {
    struct keyset texts, line_keys, routine_keys;
    struct spotted_line *lines;
    struct spotted_routine *routines;
    size_t line_count, routine_count;
    double unoptimised, optimised; /* the seconds of own code whose level is known */
    bool has_own_lines;
    struct keyset pieces; /* numbers `positions`, those in `lines` */
    size_t *positions, position_count;
    bool failed;
};

/* Without what a compiler adds to the name of a parallel region's body. */
size_t spots_name_length(const char *name);

/* Where a region is in the source. The strings live as long as `spots`. */
struct spot spots_locate(struct spots *spots, const struct result_region *region);

/* A team's workers come before the thread that opens it. Returns the thread's parallel work. */
double spots_add_thread(struct spots *spots, const struct result *result,
                        const struct thread_time *thread);

/* After a rank's threads. */
void spots_end_rank(struct spots *spots, double team_size, bool is_busiest);

enum { SPOTS_ANY_ROUTINE = -1 };

/* The routine that has most of that time, at its line that has most; or that line of a given one.
 */
struct spot spots_heaviest(const struct spots *spots, enum spot_time time, long routine);

/* The line that has most of the time of a routine that it calls, or that is its own. */
struct spot spots_caller_of(const struct spots *spots, const char *routine);

/* Whether the routine has run as a library's, below the user's own code. */
bool spots_is_callee(const struct spots *spots, const char *routine);

double spots_total(const struct spots *spots, enum spot_time time);

void spots_clear(struct spots *spots);

#endif
