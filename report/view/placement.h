/* Shows what findings/placement.h has worked out. */
#ifndef REPORT_VIEW_PLACEMENT_H
#define REPORT_VIEW_PLACEMENT_H

#include "base/json.h"
#include "findings/placement.h"

/* It writes nothing if there is no mapping. */
int page_placement_write_table(const struct page_placement *placement, FILE *out,
                               struct error *err);

/* The member "placement". */
void page_placement_write_json(const struct page_placement *placement, struct json *json);

#endif
