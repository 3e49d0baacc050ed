/* Shows what findings/findings.h has worked out. */
#ifndef REPORT_VIEW_FINDINGS_H
#define REPORT_VIEW_FINDINGS_H

#include "base/json.h"
#include "findings/findings.h"

/* An efficiency that is absent has a dash, and the reason. */
int findings_write_tables(const struct findings *findings, const struct result *result, FILE *out,
                          struct error *err);

/* The same for a result that holds all its ranks, but without the tables that it has nothing for.
 */
int findings_write_for(const struct result *result, FILE *out, struct error *err);

/* The members that docs/efficiency.md describes. */
void findings_write_json(const struct findings *findings, const struct result *result,
                         struct json *json);

/* The members "loops", "efficiencies" and "cost" of a page. */
void findings_write_for_page(const struct findings *findings, const struct result *result,
                             struct json *json);

#endif
