/* Books passes to a second row each, which a parameter's value chooses; see LIVE_PARAMETER. */
#ifndef RUNTIME_CORE_PARAMETERS_H
#define RUNTIME_CORE_PARAMETERS_H

#include "runtime/core/worker.h"

/* These need a node that has `parameters`. */

/* It has left the stack. Unless `has_ended`, its pass goes on elsewhere, and counts as untimed. */
void parameters_close(struct node *node, bool has_ended);

/* Its totals and its children's are being zeroed. It is not on the stack. */
void parameters_purge(struct node *node);

#endif
