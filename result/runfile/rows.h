/*
 * The rows of a rank's record. They are nearly all of a run file, so they are cut out before the
 * record is parsed, and read one by one: their tree would take ten times their memory, and most of
 * the time. Private to result/.
 */
#ifndef RESULT_RUNFILE_ROWS_H
#define RESULT_RUNFILE_ROWS_H

#include "result/runfile/fields.h"

/* Starts zeroed, and serves for one line after another. It borrows the line. */
struct cut_rows {
    const char **lists; /* where each starts */
    size_t count;
    const char *line_end;
};

/*
 * Parses a line, in which the position in `lists` stands for each list of rows that is not empty.
 * NULL if it is not JSON, or memory is short.
 */
cJSON *rows_parse_record(struct cut_rows *cut, const char *line, size_t length);

/* `rows` is the member of that name, or NULL. */
void rows_read(struct runfile_reader *reader, const struct cut_rows *cut, const cJSON *rows,
               struct result_place *place);

void cut_rows_clear(struct cut_rows *cut);

#endif
