/*
 * The time in which any thread of a unit, in any process, is in a region. The first to enter reads
 * the counters, and so does the last to leave, which adds the difference to its own totals. Those
 * in between only change a number. Nobody waits for anybody, so nobody can hang.
 */
#ifndef PERFCTR_UNITS_STRETCH_H
#define PERFCTR_UNITS_STRETCH_H

#include "perfctr/units/unit.h"

struct stretch;

/*
 * The one with this key, made if it is new; NULL if the table is full. `standing` ranks the caller
 * among the threads that use it: the lowest is the first.
 */
struct stretch *stretch_find(const struct unit *unit, uint64_t key, uint64_t standing);

/*
 * Gives the calling thread a visitor, if one is free, and takes it back. If the thread dies with
 * it, others see that it is no longer inside its stretches.
 */
void stretch_begin_visit(struct unit_reader *reader);
void stretch_end_visit(struct unit_reader *reader);

void stretch_enter(struct stretch *stretch, struct unit_reader *reader);

/*
 * For a caller that is inside: adds what has been counted so far to `totals`, which are the unit's
 * words, and goes on from there. Returns 0, or an errno value if nothing could be added.
 */
int stretch_take(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals);

/* With NULL for `totals`, what has been counted is dropped if the caller is the last. */
void stretch_leave(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals);

/* As stretch_take(), for a caller that is outside. It does nothing if all others are too. */
void stretch_catch_up(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals);

/* For the first thread: copies what all have taken. The others get zeros. */
void stretch_totals(const struct stretch *stretch, const struct unit *unit, uint64_t standing,
                    uint64_t *totals);

/* Takes the caller's own totals off those. */
void stretch_forget(struct stretch *stretch, const struct unit *unit, const uint64_t *totals);

#endif
