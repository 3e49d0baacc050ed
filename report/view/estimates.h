/* Shows what findings/estimates.h has worked out. */
#ifndef REPORT_VIEW_ESTIMATES_H
#define REPORT_VIEW_ESTIMATES_H

#include "base/json.h"
#include "findings/estimates.h"

/* Text has the hottest rows; CSV has all, and each error in a field of its own. */
int estimates_write_tables(const struct group_estimates *estimates, bool csv, FILE *out,
                           struct error *err);

/* The member "sampled_groups". A group is null if memory is short. */
void estimates_write_json(const struct group_estimates *estimates, struct json *json);

/* One element <sampledgroup> for each group, with all rows. */
int estimates_write_xml(const struct group_estimates *estimates, FILE *out, struct error *err);

#endif
