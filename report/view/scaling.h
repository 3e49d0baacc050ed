/* A scaling study as tables, CSV and JSON. */
#ifndef REPORT_VIEW_SCALING_H
#define REPORT_VIEW_SCALING_H

#include "base/json.h"
#include "findings/scaling.h"

enum { SCALING_LABEL_SIZE = 64 };

/* "1 thread", "4 ranks" or "4 ranks x 2 threads". Returns `label`. */
char *scaling_label(char label[static SCALING_LABEL_SIZE], const struct scaling_size *size);

/* The program, the routines that stop scaling, and the weightiest routines. */
int scaling_write_text(const struct scaling *scaling, FILE *out, struct error *err);

/* A row for the program and for each routine, at each size. */
void scaling_write_csv(const struct scaling *scaling, FILE *out);

/* The member "scaling" of an open object. */
void scaling_write_json(const struct scaling *scaling, struct json *json);

#endif
