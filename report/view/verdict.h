/* Shows a verdict. */
#ifndef REPORT_VIEW_VERDICT_H
#define REPORT_VIEW_VERDICT_H

#include "base/json.h"
#include "findings/verdict.h"

/* With `fits_screen`, the findings that a terminal has no room for get only a line each. */
void verdict_write_text(const struct verdict *verdict, bool fits_screen, FILE *out);

/* The members that docs/analyze.md describes. */
void verdict_write_json(const struct verdict *verdict, struct json *json);

/* The member "verdict" of a page; null for a result without a profile. */
void verdict_write_for_page(const struct verdict *verdict, struct json *json);

#endif
