/* Shows a run's hot loops. docs/loops.md describes the columns and members. */
#ifndef REPORT_VIEW_LOOPS_H
#define REPORT_VIEW_LOOPS_H

#include "base/json.h"
#include "findings/loops.h"

/* Writes nothing for a run without samples. */
int loops_write_table(const struct hot_loops *loops, FILE *out, struct error *err);

/* The members "loops" and "loops_absent", for --findings and for the page. */
void loops_write_json(const struct hot_loops *loops, struct json *json);

#endif
