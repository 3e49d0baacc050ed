/* Tells the user what is not counted: one note for each cause. */
#ifndef PERFCTR_PLAN_GAPS_H
#define PERFCTR_PLAN_GAPS_H

#include "perfctr/events/event_set.h"
#include "perfctr/plan/plan.h"

/* Starts zeroed. */
struct gaps {
    struct keyset reasons; /* numbers `causes` */
    struct gap_cause *causes;
    size_t count;
};

/* That event of the group is not counted as asked. */
void gaps_add(struct gaps *gaps, const char *reason, const struct event_set *group, size_t event,
              const struct plan_event *planned);

/* Adds the events that the plan of these groups lacks everywhere. */
void gaps_add_missing(struct gaps *gaps, const struct counter_plan *plan,
                      const struct event_set *const *groups, size_t group_count);

/* Adds the notes to a list, or with their codes to a result. */
void gaps_explain(const struct gaps *gaps, struct strlist *notes);
void gaps_note(const struct gaps *gaps, struct result *result);

/*
 * For --strict: fails with the first cause. A group may lack a side figure, and what this processor
 * or perf_event never has.
 */
int gaps_refuse(const struct gaps *gaps, struct error *err);

void gaps_clear(struct gaps *gaps);

#endif
