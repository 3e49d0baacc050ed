#ifndef TOPOLOGY_VIEW_FACTS_H
#define TOPOLOGY_VIEW_FACTS_H

#include "topology/view/fact_list.h"

/* Fills the empty list with the machine's facts, under LIKWID's labels. Clear it in any case. */
int facts_gather(const struct machine_view *view, struct fact_list *facts, struct error *err);

#endif
