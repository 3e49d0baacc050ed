/* How each column of a row's ledger is spread over the places. */
#ifndef REPORT_DIGEST_FIGURES_H
#define REPORT_DIGEST_FIGURES_H

#include "report/digest/ledger.h"

/* Of the values that were measured. Without any, `count` is 0 and the figures are NaN. */
struct column_figures {
    size_t count;
    double sum, mean, minimum, maximum;
    size_t highest; /* the place of the maximum */
    /*
     * The highest value within each run, in the mean of the runs. Unlike the maximum, it does not
     * grow with the differences between runs.
     */
    double peak;
    float coverage;  /* the lowest */
    uint32_t reason; /* why some value is absent, or 0 */
};

/* Starts zeroed but for the row. */
struct figures {
    const struct summary_row *row;
    size_t width;
    struct column_sums *columns; /* by scope and column */
    double *peaks;               /* by run, scope and column */
};

/* Takes one ledger of places after another. */
int figures_add(struct figures *figures, const struct ledger *places, struct error *err);

struct column_figures figures_of(const struct figures *figures, enum scope scope, size_t column);

void figures_clear(struct figures *figures);

#endif
