/* The reader's use of a struct runfile_memo. Private to result/. */
#ifndef RESULT_RUNFILE_MEMO_H
#define RESULT_RUNFILE_MEMO_H

#include "result/runfile.h"
#include "result/runfile/fields.h"

/* Before a header is parsed: cuts out what the memo has of it, and tells the reader of the CPUs. */
void memo_cut(struct runfile_memo *memo, char *header, struct runfile_reader *reader);

/* After it has been read: gives the reader the definitions that were cut out, or else keeps them.
 */
void memo_finish(struct runfile_memo *memo, const char *header, struct runfile_reader *reader);

#endif
