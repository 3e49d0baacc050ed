/* How many runs hold each region and stack. Their sums over all runs are divided by that. */
#ifndef REPORT_DIGEST_PRESENCE_H
#define REPORT_DIGEST_PRESENCE_H

#include "report/digest/digest.h"

/*
 * A sampled line counts as present wherever its routine has samples, since it may have none by
 * chance. A stack is as rare as its rarest frame. No number is 0.
 */
struct presence {
    size_t *of_region, *of_path;
};

/* Clear `presence` also after a failure. */
int presence_count(struct presence *presence, const struct digest *digest, struct error *err);
void presence_clear(struct presence *presence);

#endif
