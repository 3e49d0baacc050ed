/* The measured numbers of a page. page/data.d.ts describes what this writes. */
#ifndef REPORT_HTML_MEASUREMENTS_H
#define REPORT_HTML_MEASUREMENTS_H

#include "base/json.h"
#include "report/html/selection.h"

/*
 * Totals, means and extremes are always there. The values of single places are rounded more in a
 * large run, and those that still do not fit are left out, the least weighty first.
 */
int measurements_write(const struct digest *digest, const struct selection *selection,
                       struct json *json, struct error *err);

#endif
