/* What a page says about a run besides its measurements. page/data.d.ts describes the members. */
#ifndef REPORT_HTML_DESCRIPTION_H
#define REPORT_HTML_DESCRIPTION_H

#include "base/json.h"
#include "report/html/selection.h"

/* The command, machines, ranks, places, groups, regions, paths, user events and ceilings. */
void page_description_write(const struct digest *digest, const struct selection *selection,
                            struct json *json);

#endif
