/* Timers added up under the names that pprof shows. */
#ifndef REPORT_PPROF_ROWS_H
#define REPORT_PPROF_ROWS_H

#include "result/tau/file.h"

/* Starts zeroed but for `keep_locations`. A row keeps its number from one file to the next. */
struct pprof_rows {
    bool keep_locations;
    struct tau_timer *sums; /* over all files so far */
    size_t count;
    double whole; /* the sum of the files' largest inclusive values */
    size_t files;

    struct keyset spellings, names, groups;
    long *row_of_spelling;
    size_t spelling_count;
};

int pprof_rows_add(struct pprof_rows *rows, const struct tau_file *file, struct error *err);

void pprof_rows_clear(struct pprof_rows *rows);

/* The row of a name as it is shown, or -1. */
long pprof_rows_find(const struct pprof_rows *rows, const char *name);

/* The name without "[{file} {line}]" parts, unless they are kept, and with single blanks. To be
 * freed. */
char *pprof_shown_name(const char *name, bool keep_locations);

#endif
