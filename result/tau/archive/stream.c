#include "result/tau/archive/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

/* Profiles shrink to between a third and a hundredth. A gzip bomb comes near a thousandth. */
enum { PIECE_SIZE = 1 << 16, MOST_GIB = 64, MOST_GROWTH = 250, ANY_GROWTH_BYTES = 32 << 20 };

int archive_stream_open(struct archive_stream *stream, const char *path, struct error *err)
{
    *stream = (struct archive_stream){path, .piece = malloc(PIECE_SIZE)};
    if (!stream->piece)
        return error_no_memory(err);
    if (!(stream->file = gzopen(path, "re")))
        return error_system(err, errno, "cannot read %s", path);
    return archive_stream_fill(stream, err) < 0 ? -1 : 0;
}

int archive_stream_fill(struct archive_stream *stream, struct error *err)
{
    int size = gzread(stream->file, stream->piece, PIECE_SIZE), code = Z_OK;
    if (size <= 0)
        gzerror(stream->file, &code);
    if (code == Z_ERRNO)
        return error_system(err, errno, "cannot read %s", stream->path);
    if (code == Z_MEM_ERROR)
        return error_no_memory(err);
    if (code != Z_OK || size < 0)
        return error_set(err, "%s: the compressed data is %s", stream->path,
                         code == Z_BUF_ERROR ? "cut short" : "damaged");
    stream->at = stream->piece;
    stream->end = stream->piece + size;
    stream->total += (uint64_t)size;
    if (stream->total >> 30 >= MOST_GIB)
        return error_set(err, "%s is larger than the limit of %d GiB", stream->path, MOST_GIB);
    if (stream->total > ANY_GROWTH_BYTES &&
        stream->total / MOST_GROWTH > (uint64_t)gzoffset(stream->file))
        return error_set(err,
                         "%s unpacks to more than the limit of %d times its size; if you trust "
                         "it, unpack it with zcat",
                         stream->path, MOST_GROWTH);
    return size > 0;
}

void archive_stream_close(struct archive_stream *stream)
{
    if (stream->file)
        gzclose(stream->file);
    free(stream->piece);
    *stream = (struct archive_stream){0};
}
