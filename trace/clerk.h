/*
 * The program that does the work in TRACEDIR which grows with the job, so that no traced process
 * does:
 *
 *     tau_trace_clerk TASK TRACEDIR ROSTER RUN MARKERS CONVERTER
 *
 * MARKERS is a folder with a file for each rank that has processes at work. Those share a lock on
 * it. A process makes files of the raw trace only while it has that lock.
 */
#ifndef TRACE_CLERK_H
#define TRACE_CLERK_H

#define CLERK_FILE "tau_trace_clerk"

/* Sets an earlier run's trace aside. */
#define CLERK_SHELVE "shelve"
/* Converts the trace, unless a rank is missing or at work. */
#define CLERK_CONCLUDE "conclude"

/* Its exit statuses besides 0. */
enum {
    CLERK_HAS_TOLD = 200, /* of a failure */
    CLERK_OVERTAKEN,      /* TRACEDIR shows a later run */
    CLERK_LACKS_RANKS,
};

/* What outside readers open. */
static const char *const CLERK_CONVERTED[] = {"traces.otf2", "traces.json"};

#endif
