/* Where a measuring command's results go: -o, -O and --save. */
#ifndef REPORT_DESTINATION_H
#define REPORT_DESTINATION_H

#include "report/view.h"

struct destination {
    /* The command's options fill these. */
    const char *output;       /* -o, with placeholders; NULL for stdout */
    const char *save;         /* --save, with placeholders; or NULL */
    bool csv;                 /* -O */
    struct view_options view; /* destination_prepare() sets its format and banners */

    char *output_path, *save_path; /* set by destination_prepare() */
};

/* Before the job: fills in the placeholders, picks the format by suffix, and checks both files. */
int destination_prepare(struct destination *destination, struct strlist *notes, struct error *err);

/*
 * After the job: writes the tables of a finished view, to `standard` unless -o was given. If that
 * fails, they go to `fallback`, so that they are not lost, and the call fails.
 */
int destination_show(const struct destination *destination, const struct view *view, FILE *standard,
                     FILE *fallback, struct strlist *notes, struct error *err);

/* The same for a result that holds its ranks. It also saves the run file. */
int destination_deliver(const struct destination *destination, const struct result *result,
                        FILE *standard, FILE *fallback, struct strlist *notes, struct error *err);

void destination_clear(struct destination *destination);

#endif
