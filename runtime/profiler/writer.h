/*
 * The program that turns a rank's records into files, so that the measured process does not:
 *
 *     tau_writer TASK RECORD PROFILEDIR ROSTER RANK
 */
#ifndef RUNTIME_PROFILER_WRITER_H
#define RUNTIME_PROFILER_WRITER_H

#define WRITER_FILE "tau_writer"

/* Profile files of the totals so far. */
#define WRITER_SO_FAR "so-far"
/* The final files. A launcher takes the records. */
#define WRITER_FINAL "final"
/* The same, and it removes the records. It also does so for the rank's processes that are gone. */
#define WRITER_CONCLUDE "conclude"

/* Its exit status after a failure that it has reported. */
enum { WRITER_HAS_TOLD = 100 };

/* It has the program's file open as this descriptor. */
#define WRITER_PROGRAM "/proc/self/fd/3"

#endif
