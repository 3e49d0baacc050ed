/* What a verdict could not check, and how to enable it. */
#ifndef FINDINGS_GAPS_H
#define FINDINGS_GAPS_H

#include "findings/finding.h"

/* False if the run cannot be judged at all. */
bool verdict_list_gaps(struct verdict *verdict);

#endif
