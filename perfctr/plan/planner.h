/* Makes a plan, by trying the events in this process. */
#ifndef PERFCTR_PLAN_PLANNER_H
#define PERFCTR_PLAN_PLANNER_H

#include "perfctr/plan/plan.h"
#include "perfctr/plan/request.h"

/* The plan, to be freed. An event that cannot be counted gets a reason, and is no error. */
struct counter_plan *counter_plan_make(const struct plan_request *request, struct error *err);

#endif
