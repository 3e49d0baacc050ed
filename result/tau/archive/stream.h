/* The bytes of an archive's file, which may be gzipped, a piece at a time. */
#ifndef RESULT_TAU_ARCHIVE_STREAM_H
#define RESULT_TAU_ARCHIVE_STREAM_H

#include "base/error.h"

#include <stdint.h>

struct archive_stream {
    const char *path; /* borrowed */
    struct gzFile_s *file;
    char *piece, *at, *end; /* a reader moves `at` towards `end`, and may change the bytes */
    uint64_t total;         /* of all pieces so far */
};

/* Also reads the first piece. Close the stream even after a failure. Errors name the file. */
int archive_stream_open(struct archive_stream *stream, const char *path, struct error *err);

/* Reads the next piece. Returns 1, or 0 at the end. Fails beyond the limits of size. */
int archive_stream_fill(struct archive_stream *stream, struct error *err);

void archive_stream_close(struct archive_stream *stream);

#endif
