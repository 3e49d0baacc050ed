/* Speed-up and efficiency over runs of different sizes. docs/scaling.md defines them. */
#ifndef FINDINGS_SCALING_H
#define FINDINGS_SCALING_H

#include "findings/run_times.h"

/* What is not known is NaN. */
struct scaling_point {
    double seconds, speedup, efficiency;
};

struct scaling_size {
    int ranks;
    double threads;      /* of all ranks together */
    size_t runs, failed; /* the runs that count, and those that are left out */
    size_t first_run;    /* its position in the run times */
    struct scaling_point program;
};

struct scaling_routine {
    const struct timed_routine *code;
    struct scaling_point *points; /* for each size */
    double share;                 /* of the program's time, at the size where that is highest */
    /*
     * Of the largest size that has a time. Of several with as many threads, that of the most loss.
     * `lost` is the share of the program's time by which the routine exceeds ideal scaling.
     */
    size_t judged_size;
    double lost;
    bool stops;
    long last_good_size; /* the largest size beyond the base up to which it scaled, or -1 */
};

struct scaling {
    bool is_weak;               /* each thread had the same work at all sizes */
    struct scaling_size *sizes; /* by threads, then by ranks */
    size_t size_count;
    size_t base;         /* the smallest size that has a time; else 0 */
    size_t *size_of_run; /* for each run of the run times */
    /* Only with several sizes. Those that stop scaling come first, by loss; the others by share. */
    struct scaling_routine *routines;
    size_t routine_count, stopping_count;
};

/* `times` and their result must outlive `scaling`. Clear it also after a failure. */
int scaling_compute(struct scaling *scaling, const struct run_times *times, bool is_weak,
                    struct error *err);

static inline bool scaling_is_study(const struct scaling *scaling)
{
    return scaling->size_count > 1;
}

void scaling_clear(struct scaling *scaling);

#endif
