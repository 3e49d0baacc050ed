/* Shows what findings/findings.h has worked out. */
#ifndef REPORT_VIEW_FINDINGS_H
#define REPORT_VIEW_FINDINGS_H

#include "base/json.h"
#include "findings/verdict.h"

/* The verdict, and then the tables. An efficiency that is absent has a dash, and the reason. */
int findings_write_text(const struct findings *findings, const struct result *result,
                        const struct waits *waits, FILE *out, struct error *err);

/* Only the tables that there is something for. */
int findings_write_found(const struct findings *findings, const struct result *result, FILE *out,
                         struct error *err);

/* The members that docs/analyze.md describes. */
void findings_write_json(const struct findings *findings, const struct result *result,
                         const struct waits *waits, struct json *json);

/* The members "verdict", "loops", "efficiencies" and "cost" of a page. */
void findings_write_for_page(const struct findings *findings, const struct result *result,
                             const struct waits *waits, struct json *json);

#endif
