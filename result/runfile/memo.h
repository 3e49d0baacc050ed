/* The reader's use of a struct runfile_memo. Private to result/. */
#ifndef RESULT_RUNFILE_MEMO_H
#define RESULT_RUNFILE_MEMO_H

#include "result/runfile.h"
#include "result/runfile/fields.h"

/* Before a header is parsed: empties its list of CPUs if the memo has that, and tells the reader.
 */
void memo_cut_cpus(const struct runfile_memo *memo, char *header, struct runfile_reader *reader);

/* After it has been read: keeps its list, unless that was cut out. */
void memo_keep_cpus(struct runfile_memo *memo, const char *header,
                    const struct runfile_reader *reader);

#endif
