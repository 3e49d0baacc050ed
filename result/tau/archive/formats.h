/* The formats of an archive. Each reader stores a whole stream; its errors name the place. */
#ifndef RESULT_TAU_ARCHIVE_FORMATS_H
#define RESULT_TAU_ARCHIVE_FORMATS_H

#include "result/tau/archive/archive.h"
#include "result/tau/archive/stream.h"

enum { ARCHIVE_MOST_PAIRS = 1 << 20, ARCHIVE_MOST_TEXT = 64 << 20 };

/* For a name, or for a list of metadata, which a reader holds in memory. */
static inline int archive_check_text_size(size_t size, struct error *err)
{
    return size > ARCHIVE_MOST_TEXT
               ? error_set(err, "a name or a thread's metadata is over the limit of %d bytes",
                           ARCHIVE_MOST_TEXT)
               : 0;
}

/* These two look at the stream's first piece. */
bool archive_is_ppk(const struct archive_stream *stream);
bool archive_is_xml(const struct archive_stream *stream);

/* ParaProf's pack, versions 1 and 2. */
int archive_read_ppk(struct tau_archive *archive, struct archive_stream *stream, struct error *err);

/* A merged file or a file of snapshots. */
int archive_read_xml(struct tau_archive *archive, struct archive_stream *stream, struct error *err);

#endif
