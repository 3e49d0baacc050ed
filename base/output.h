/* Output files that appear whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

struct output {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when writing straight to a device or pipe */
};

/* Whether it is a device or pipe, which is written straight and cannot be replaced. */
bool output_is_stream(const char *path);

/* Fails if output_open() would. Call it before a run starts. It leaves nothing behind. */
int output_check(const char *path, struct error *err);

/* Opens a temporary file beside `path`. An existing file stays until output_commit(). */
int output_open(struct output *output, const char *path, struct error *err);

/* Flushes, and puts the file in place while it stays open. Fails if any write has failed. */
int output_publish(struct output *output, struct error *err);

/* Closes the stream and puts the file in place; fails if any write failed. Always releases. */
int output_commit(struct output *output, struct error *err);

/* Closes and removes the temporary file. Does nothing to a zeroed or released output. */
void output_discard(struct output *output);

/*
 * A file without a name in TMPDIR, to write and read again. NULL if there can be none, and under a
 * limit on the size of files, where a write could end the process.
 */
FILE *output_open_scratch(void);

/* Makes the folder, and those above it, unless they exist. */
int output_make_folder(const char *path, struct error *err);

/* The same for a signal handler: it sets errno, and changes `path` meanwhile. */
int output_make_path(char *path);

/*
 * A file name with its placeholders filled in, to be freed: %h host, %p this process, %r MPI rank
 * and %j batch job (X outside one), %% a percent sign. NULL if memory is short.
 */
char *output_expand(const char *pattern);

/* What follows the last dot of the file's name, or "". */
const char *output_suffix(const char *path);

#endif
