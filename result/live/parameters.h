/* The totals of a record's parameters. An open pass counts as far as that of its node. */
#ifndef RESULT_LIVE_PARAMETERS_H
#define RESULT_LIVE_PARAMETERS_H

#include "result/live/nodes.h"

/* Takes an entry that has no open pass. It is valid during the call. */
typedef int live_parameter_visitor(const struct live_parameter *parameter, void *context);

/* Stops at the first that returns -1. */
int live_visit_parameters(const struct live_entries *entries, const struct live_nodes *nodes,
                          live_parameter_visitor *visit, void *context, struct error *err);

#endif
