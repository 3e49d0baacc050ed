/* A result in LIKWID's layouts: text tables, CSV, JSON and XML. */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include "findings/findings.h"
#include "report/view/banner.h"
#include "report/view/options.h"
#include "report/view/sections.h"
#include "result/waits.h"

#include <stdio.h>

/* What the tables show. It takes the ranks one at a time, so that they need not all be in memory.
 */
struct view {
    struct sections sections;
    struct findings findings;
    struct waits waits;
    bool is_summary;
};

/* It borrows the result, for its definitions. */
static inline struct view view_new(const struct result *result, bool tree)
{
    return (struct view){.sections = {result, tree}};
}

/* The tables then come from this summary, which is borrowed, and can be text or CSV only. */
int view_add_summary(struct view *view, const struct summary *summary, struct error *err);

/* After a summary, a rank adds only to the findings. It may be dropped afterwards. */
int view_add_rank(struct view *view, const struct result_rank *rank, struct error *err);

/* Adds the ranks that the result holds. */
int view_add_ranks(struct view *view, struct error *err);

int view_finish(struct view *view, struct error *err);
void view_clear(struct view *view);

/*
 * Writes all tables of a finished view. A result with `expected_ranks` has likwid-mpirun's layout.
 * Functions are shown inclusive and exclusive, and a repeated run as its mean and spread. What the
 * reader should know (columns left out, regions left open or too short) is added to `notes`.
 */
int view_write_finished(const struct view *view, const struct view_options *options, FILE *out,
                        struct strlist *notes, struct error *err);

/* All these steps, for a result that holds its ranks. */
int view_write(const struct result *result, const struct view_options *options, FILE *out,
               struct strlist *notes, struct error *err);

/* Only the notes on regions left open or too short. */
int view_region_notes(const struct result *result, struct strlist *notes, struct error *err);

#endif
