/* Shows the efficiencies of findings/efficiency.h. */
#ifndef REPORT_VIEW_EFFICIENCY_H
#define REPORT_VIEW_EFFICIENCY_H

#include "base/json.h"
#include "findings/efficiency.h"

/* One that is absent has a dash, and the reason. */
int efficiency_write_table(const struct efficiency *figures, FILE *out, struct error *err);

/* The same for a result that holds all its ranks, but nothing if no figure could be had. */
int efficiency_write_for(const struct result *result, FILE *out, struct error *err);

/* The members "efficiency", by key, and "efficiency_absent", with the reason for each null. */
void efficiency_write_json(const struct efficiency *figures, struct json *json);

/* The member "efficiencies" of a page: the label, value and meaning of each that is there. */
void efficiency_write_tiles(const struct efficiency *figures, struct json *json);

#endif
