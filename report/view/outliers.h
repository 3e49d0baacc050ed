/* Where the columns are too many to show: the ranks that stand out. */
#ifndef REPORT_VIEW_OUTLIERS_H
#define REPORT_VIEW_OUTLIERS_H

#include "base/table.h"
#include "report/view/sheet.h"

/* A row for each metric and direction that has any. The table stays empty if there are none. */
void outliers_fill(struct table *table, const struct section_sheet *sheet);

#endif
