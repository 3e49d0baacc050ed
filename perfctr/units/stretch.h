/*
 * A stretch is a period in which at least one thread of a unit, in any process, is in a region. The
 * first thread to enter reads the counters. The last to leave reads them again, and adds the
 * difference to its own totals. The others only change a count of those inside. No thread ever
 * waits for another, so none can hang.
 */
#ifndef PERFCTR_UNITS_STRETCH_H
#define PERFCTR_UNITS_STRETCH_H

#include "perfctr/units/unit.h"

struct stretch;

/*
 * The stretch of the region with this key, made if it is new; NULL if the table is full.
 * `standing` orders the threads that use it: see stretch_totals().
 */
struct stretch *stretch_find(const struct unit *unit, uint64_t key, uint64_t standing);

/*
 * The first claims a free visitor entry for the calling thread, and the second gives it back. If
 * the thread dies in between, others use the entry to take it out of its stretches.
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

/* As stretch_take(), for a caller that is outside. It does nothing if no thread is inside. */
void stretch_catch_up(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals);

/* Whether that is the lowest standing so far. */
bool stretch_is_led_by(const struct stretch *stretch, uint64_t standing);

/* The thread with the lowest standing gets the totals of all threads. The others get zeros. */
void stretch_totals(const struct stretch *stretch, const struct unit *unit, uint64_t standing,
                    uint64_t *totals);

/* For a reset: subtracts the caller's own totals from those of all threads. */
void stretch_forget(struct stretch *stretch, const struct unit *unit, const uint64_t *totals);

#endif
