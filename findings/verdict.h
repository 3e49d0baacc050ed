/* Why a run was slow. */
#ifndef FINDINGS_VERDICT_H
#define FINDINGS_VERDICT_H

#include "findings/finding.h"
#include "result/waits.h"

/* `waits` is finished. */
void verdict_reach(struct verdict *verdict, const struct findings *findings,
                   const struct result *result, const struct waits *waits);

#endif
