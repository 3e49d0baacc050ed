/* Which of a group's metrics a plot shows, and on which axis. */
#ifndef PERFCTR_PERFSCOPE_CHOICE_H
#define PERFCTR_PERFSCOPE_CHOICE_H

#include "result/result.h"

#include <stdio.h>

enum axis { AXIS_NONE, AXIS_LEFT, AXIS_RIGHT };

/* A group's series are its metrics, or its events if it has none. */
size_t series_count(const struct result_group *group);
const char *series_name(const struct result_group *group, size_t series);

/* "" if it has none. */
const char *series_unit(const struct result_group *group, size_t series);

/*
 * Fills an axis for each series: of those whose names contain one of `wanted`, or if that is empty,
 * of the group's usual ones. Returns how many are shown.
 */
size_t choice_make(const struct result_group *group, const struct strlist *wanted, enum axis *axes);

/* -a: the groups that have a choice of their own. */
void choice_write_presets(FILE *out);

#endif
