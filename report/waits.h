/* MPI's waits in words, for the tables and the page. */
#ifndef REPORT_WAITS_H
#define REPORT_WAITS_H

#include "base/json.h"
#include "result/waits.h"

/*
 * Two tables of at most `most_rows` each, or of all rows for 0: by call site, and by cause.
 * Nothing if no call depended on another rank.
 */
int waits_write_tables(const struct waits *waits, size_t most_rows, FILE *out, struct error *err);

/* The member "waits" of a page's data (html/page/data.d.ts), likewise. */
int waits_write_json(const struct waits *waits, struct json *json, struct error *err);

#endif
