/*
 * The ranks whose single values a page holds. In a large job these are some that are spread evenly
 * over it, and those with the longest and shortest times of the weightiest rows.
 */
#ifndef REPORT_HTML_SELECTION_H
#define REPORT_HTML_SELECTION_H

#include "report/digest/digest.h"

struct selection {
    size_t *rows;           /* of the digest, the weightiest first */
    int32_t *ranks;         /* for each of the lineup's: its number in the page, or RESULT_NONE */
    int32_t *places;        /* likewise */
    size_t place_count;     /* in the page */
    struct tenancy tenancy; /* of all places */
};

/* Clear it also after a failure. */
int selection_make(struct selection *selection, const struct digest *digest, struct error *err);
void selection_clear(struct selection *selection);

#endif
