/* The order and the names of sections. */
#ifndef REPORT_VIEW_ORDER_H
#define REPORT_VIEW_ORDER_H

#include "report/view/sections.h"

/* Returns -1 if memory is short. */
int order_and_name(struct sections *sections);

#endif
