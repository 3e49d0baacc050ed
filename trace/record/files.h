/*
 * This process's files of a raw trace. None stays open, so a program that closes or counts its
 * descriptors notices nothing. Files that the program removes are made again from their mappings.
 * Call all this aside (see corescope_aside()). It allocates nothing.
 */
#ifndef TRACE_RECORD_FILES_H
#define TRACE_RECORD_FILES_H

#include "trace/raw.h"

#include <stdbool.h>

/* The process's own file, for the caller to fill in. NULL until a stream has been mapped. */
struct raw_process *files_process(void);

/* Maps a thread's stream, which it makes if `is_new`. NULL, with errno set, after a failure. */
struct raw_stream *files_map(int thread, bool is_new);

/* Also gives back the disk space that the stream has not used. */
void files_unmap(int thread, struct raw_stream *stream);

/* Appends the stream's block to its file. Returns 0 or an errno value. */
int files_append(int thread, struct raw_stream *stream);

/* Sees to it that all files are in the folder, with what has been recorded so far. */
void files_save(void);

/* The same, and marks them as done. From then on nothing is mapped or appended. */
void files_finish(void);

bool files_are_finished(void);

/* In a forked child, which is to have files of its own. */
void files_abandon(void);

#endif
