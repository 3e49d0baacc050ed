/*
 * A run file that grows while the run goes on, so that what is finished outlasts SIGKILL. It takes
 * the place of an earlier file only once it holds a rank or an interval.
 */
#ifndef REPORT_JOURNAL_H
#define REPORT_JOURNAL_H

#include "base/output.h"
#include "result/runfile.h"

/* Starts zeroed. While it is not open, all calls but the first do nothing. */
struct journal {
    struct output output;
    struct runfile_writer writer;
    bool has_failed; /* then nothing more is written, so that only the last line can be torn */
    struct error failure;
};

/* The result's last rank is the first to be added, and has its places. */
int journal_open(struct journal *journal, const char *path, const struct result *result,
                 struct error *err);

/* Each adds that of the result's last rank. A failure shows in journal_finish(). */
void journal_add_intervals(struct journal *journal);
void journal_add_rank(struct journal *journal);

/* Makes it a whole run file, and closes it. */
int journal_finish(struct journal *journal, struct error *err);

/* Closes it, and leaves the file unfinished. */
void journal_close(struct journal *journal);

#endif
