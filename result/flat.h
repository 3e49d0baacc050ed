/* Totals that follow from a place's call tree. */
#ifndef RESULT_FLAT_H
#define RESULT_FLAT_H

#include "result/result.h"

/* One region's or one path's totals, in one place and group. */
struct total {
    int32_t region, group;
    int32_t path; /* RESULT_NONE in a flat profile */
    uint32_t flags;
    uint64_t calls, untimed_calls, child_calls;
    struct value *inclusive, *exclusive; /* laid out as a row's values */
};

struct totals {
    struct total *items; /* in the order of first use */
    size_t count;
    struct value *storage;
    size_t stored;
};

/*
 * One total for each row, in the same order, with its exclusive values and child calls. Samples are
 * not taken off the timer that they fell in. A row with no finished pass has only absent values.
 */
int totals_by_path(struct totals *totals, const struct result *result,
                   const struct result_place *place, struct error *err);

/* One total for each region and group. In a recursion only the outermost call is inclusive. */
int totals_by_region(struct totals *totals, const struct result *result,
                     const struct result_place *place, struct error *err);

/*
 * Likewise for any other way to tell rows apart: one total for each group and each of `keys`, which
 * has a number for each row, or RESULT_NONE to leave it out. The path is that of the first row.
 */
int totals_by_key(struct totals *totals, const struct result *result,
                  const struct result_place *place, const int32_t *keys, struct error *err);

/*
 * As totals_by_path() and totals_by_region(), in half the memory. Values that need no change are
 * the place's own, so the totals are only to be read, and last no longer than the place.
 */
int totals_peek_by_path(struct totals *totals, const struct result *result,
                        const struct result_place *place, struct error *err);
int totals_peek_by_region(struct totals *totals, const struct result *result,
                          const struct result_place *place, struct error *err);

/*
 * Groups that took turns have a part of the time each, and those that were counted at once all have
 * the whole. Returns the first of the latter, whose times the others only repeat; else RESULT_NONE.
 */
int32_t totals_timing_group(const struct totals *totals);

/* Whether a total's time and calls repeat those of that group. Samples are in one group only. */
static inline bool total_repeats_time(const struct total *total, const struct result *result,
                                      int32_t timing_group)
{
    return timing_group != RESULT_NONE && total->group != timing_group &&
           result->regions[total->region].kind != REGION_SAMPLE;
}

void totals_clear(struct totals *totals);

/*
 * Adds `part` to `sum`. A sum that lacks a part is absent. A part that was counted elsewhere adds
 * nothing. The coverage is the lowest of the parts'.
 */
void value_add(struct value *sum, struct value part);

/* Whether none of a row's values is known, as for a region that no pass has finished. */
bool values_are_blank(const struct value *values, size_t count);

/* Adds the calls, flags and values of `part`, which happened before or after those of `sum`. */
void total_add(struct total *sum, const struct total *part, size_t value_count);

/* Adds a row's values that were measured at the same time elsewhere: the longer times stand. */
void values_add_beside(struct value *sum, const struct value *part, size_t count);

/* The same for all of a total. One without a finished pass adds only its calls. */
void total_add_beside(struct total *sum, const struct total *part, size_t value_count);

#endif
